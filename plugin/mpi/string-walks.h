/* Proves that the usual loops over a string end at its null character, so that the string is all that must travel:

       for (; *p; p++)          for (i = 0; s[i]; i++)          for (i = 0; i < strlen(s); i++) */
#ifndef SPAR_MPI_STRING_WALKS_H
#define SPAR_MPI_STRING_WALKS_H

class string_walks {
  public:
    explicit string_walks(const vec<gimple *> &statements);
    ~string_walks();

    /* Whether the sum of a pointer and an offset lies in the string that the pointer does. */
    bool stays_in_string(const gassign *sum);

  private:
    hash_map<tree, vec<gimple *>> assignments;

    const vec<gimple *> &assignments_to(tree variable);
    bool is_one_step(const gimple *step, tree variable);
    bool is_length_of(tree value, tree string, const gimple *reader);
    bool is_index_of(tree index, tree string);
};

#endif
