/* Questions about two touches through one pointer, in two iterations, which isl answers.  */
#ifndef SPAR_LOOP_CHECK_CONFLICTS_H
#define SPAR_LOOP_CHECK_CONFLICTS_H

#include "loop/plan/sets.h"

/* Which iterations a witness is sought in, by what the first touch does in them.  */
enum witness_kind {
    AT_ONE_PLACE, /* they differ only in levels that do not move it */
    ELSEWHERE     /* they differ in a level that does */
};

class conflict_finder {
  public:
    conflict_finder(loop_plan *loop, const parallel_scope &scope);
    ~conflict_finder();

    /* Whether no byte is touched by both, in two different iterations, whatever the arguments and the data.  False too
       if that is too hard to tell.  */
    bool are_apart(const touch &first, const touch &second);

    /* The same for all pairs of these at once.  It is quick, and heeds no condition.  */
    bool are_all_apart(const vec<const touch *> &touches);

    /* The same for the slots of a touch in rows, wherever it goes in them.  */
    bool has_own_rows(const touch &made);

    /* Whether the source shows two iterations in which they meet: the subscripts agree whatever the arguments.  A count
       that is not a constant may be small, and then only iterations near each other will do.  */
    bool has_witness(const touch &first, const touch &second, witness_kind kind);

    /* The same for a store and itself, with different values.  */
    bool stores_different_values(const touch &store, witness_kind kind);

    /* Whether the source shows two iterations in which a touch in rows may use one slot.  */
    bool shows_shared_row(const touch &made);

    bool may_guess = false; /* a witness need only be likely, as it is for no error */

  private:
    enum purpose { FOR_PROOF, FOR_WITNESS, FOR_VALUES, PURPOSES };
    struct model;

    model *model_of(const touch &made, purpose wanted);
    void forget(const touch &made);
    isl_set *witnesses(const instance_pair &both, model *first, model *second, witness_kind kind);
    bool begin_question(int *allowance);

    loop_plan *loop;
    const parallel_scope &scope;
    set_context context;
    hash_map<const touch *, model *> models[PURPOSES];
    int proofs_left, searches_left;
};

#endif
