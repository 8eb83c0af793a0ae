/* The functions of this file that some statements may come to call, those of the standard library among them. */
#ifndef SPAR_EFFECTS_REACH_H
#define SPAR_EFFECTS_REACH_H

class reach {
  public:
    explicit reach(const vec<basic_block> &blocks);

    auto_vec<tree> functions; /* with or without a body */

    /* Whether one has a name in the list; and if `classes` is not null, belongs to a class in that. */
    bool has(const char *names, const char *classes = NULL) const;

  private:
    hash_set<tree> seen;
    bool calls_any_pointer = false;

    void add(tree function);
    void add_targets(const gcall *call);
};

#endif
