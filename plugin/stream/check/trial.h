/* Tries a fix before it is offered: plans and checks the stream again with the change, and prints nothing. */
#ifndef SPAR_STREAM_CHECK_TRIAL_H
#define SPAR_STREAM_CHECK_TRIAL_H

#include "stream/plan/plan.h"

struct stream_trial {
    explicit stream_trial(stream_plan *plan) : plan(plan) {}

    /* Each says whether the change removes the fault about `subject`, and brings no new one. */
    bool accepts_clause(const clause &wanted, const void *subject);
    bool accepts_serial(tree stage, const void *subject);
    bool accepts_thread_local(tree variable, const void *subject);

  private:
    stream_plan *plan;
    unsigned runs = 0;
    auto_vec<const void *> first_faults; /* without any change */

    void find_faults(vec<const void *> *faults);
    bool may_run();
    bool is_mended(const void *subject, const_tree named = NULL_TREE);
};

#endif
