/* A loop's tests for the border: comparisons of an index, clamps, and remainders that wrap it round.  */
#ifndef SPAR_SCHEDULE_BORDERS_H
#define SPAR_SCHEDULE_BORDERS_H

#include "schedule/progress.h"

/* A quick look, which needs neither unrolling nor invariant borders.  */
bool may_test_border(class loop *loop);

/* Guesses how each test goes in the interior, and has the tracker require that.  A wrong guess only costs speed.  */
class border_tests {
  public:
    border_tests(class loop *loop, progress_tracker *tracker);

    bool are_worth_removing = false;

    void remove();

  private:
    struct outcome {
        gimple *statement;
        tree value, offset; /* a statement gives `value - offset`, or with no offset `value` */
    };

    void note_index(const progress &index);
    tree decide(tree_code relation, tree left, tree right);
    void visit_clamp(gassign *clamp);
    void visit_remainder(gassign *remainder);
    void visit_assignment(gassign *assignment);
    void visit(basic_block block);

    class loop *loop;
    progress_tracker *tracker;
    auto_vec<outcome> outcomes;
    hash_set<edge> taken; /* in the interior */
};

#endif
