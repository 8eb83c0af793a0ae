/* An *excerpt* is a stretch of a loop's body that goes into the note as a function of its own.  In

       struct payment payment = {amount, jobs[i].account};
       settle(&payment);

   the call's argument holds nothing until the stretch runs, so it *hides* what the call will touch.  libspar can still
   tell that from the excerpt and its one input, `jobs[i].account`, as it would if the two lines were a function. */
#ifndef SPAR_EFFECTS_SUMMARIES_EXCERPTS_H
#define SPAR_EFFECTS_SUMMARIES_EXCERPTS_H

#include "effects/footprints/footprints.h"

/* A register's value, or the address of a variable in memory. */
struct excerpt_input {
    tree variable;
    gimple *definition; /* if the stretch assigns the register what is known before it; or null */
    unsigned flags;     /* the footprint_flags of an argument */
};

class excerpt {
  public:
    virtual ~excerpt() {}

    auto_vec<basic_block> blocks; /* in reverse postorder */
    auto_vec<gimple *> prelude;   /* earlier statements that it repeats, as what they fill cannot be read */
    hash_set<gimple *> hiding;    /* only their accesses count; the other statements just move pointers about */

    /* Finds the rest.  The current function must have its dominators and loops. */
    void read(definitions *flow, const annotation *mark);

    auto_vec<excerpt_input> inputs;
    gimple *start = NULL; /* its first statement */

    /* A call of it, with the values that `reader` gives the inputs. */
    footprint call(expression_reader *reader) const;
    unsigned call_flags() const;
    tree argument(expression_reader *reader, const excerpt_input &input) const;

    bool leads_to_shared_memory() const;

    /* The input's number, or -1. */
    int number_of(tree variable) const;

    /* Whether the summary leaves the statement out, since an input stands for it. */
    bool is_foreseen(gimple *statement);

    void write();

    /* Whether the register has the value at `use` that it has before the stretch. */
    virtual bool is_given(tree variable, gimple *use) = 0;

    /* Whether the stretch may find something in this variable in memory. */
    virtual bool is_filled_before(tree variable) = 0;

  protected:
    /* Whether the value that the assignment gives its register can be worked out before the stretch. */
    virtual bool can_foresee(gassign *assignment) = 0;

    /* Whether the stretch may have changed what a load from memory outside it finds. */
    virtual bool may_be_stale(tree load) = 0;

    virtual unsigned flags_of(const excerpt_input &input) = 0;

  private:
    class reader;
    struct step {
        footprint made;
        bool is_hiding;
    };

    tree function = NULL_TREE; /* a declaration that stands for it */
    hash_map<tree, gimple *> foreseen;
    auto_vec<step> steps;
    bool has_too_many_inputs = false;

    void foresee(definitions *flow, const annotation *mark, gimple *statement);
    void add_input(tree variable);
    void add_inputs_of(gimple *statement);
    void add_steps(reader *from, gimple *statement);
    void drop_extra_inputs();
};

/* Whether a formula has one value for the whole stretch. */
bool is_foreseeable(tree expression);

/* Whether a pointer leads into memory that the current function fills with pointers. */
bool is_private_holder(tree pointer);

#endif
