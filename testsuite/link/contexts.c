/* A shared pointer reaches another file inside a struct that the item or iteration has made.  What is updated through it
   is still claimed, inspected and undone. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/context-makers.c parts/context-takers.c" } */
#include "parts/accounts.h"
#include "observe.h"
#include <stdio.h>
#include <stdlib.h>

PAY(near_, static)

#define DEFINE_LOOPS(pay)                                                                                              \
    static void stream_##pay(struct job *jobs) {                                                                       \
        PRAGMA(spar stream stage(pay))                                                                                 \
        for (int i = 0; i < JOBS; i++) pay(&jobs[i], i);                                                               \
    }                                                                                                                  \
    static void leave_##pay(struct job *jobs) {                                                                        \
        PRAGMA(spar stream stage(pay))                                                                                 \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            pay(&jobs[i], i);                                                                                          \
            observe_sleep(2000);                                                                                       \
            if (i == 2) break;                                                                                         \
        }                                                                                                              \
    }                                                                                                                  \
    static void loop_##pay(struct job *jobs) {                                                                         \
        PRAGMA(spar gpu)                                                                                               \
        for (int i = 0; i < JOBS; i++) pay(&jobs[i], i);                                                               \
    }

EACH_WAY(DEFINE_LOOPS, far_)
EACH_WAY(DEFINE_LOOPS, near_)

static void stream_in_body(struct job *jobs) {
#pragma spar stream stage(settle)
    for (int i = 0; i < JOBS; i++) {
        struct payment payment = {i, jobs[i].owner->account};
        settle(&payment);
    }
}

static void stream_by_value(struct job *jobs) {
#pragma spar stream stage(settle_copy)
    for (int i = 0; i < JOBS; i++) settle_copy((struct payment){i, jobs[i].owner->account});
}

static void loop_in_body(struct job *jobs) {
#pragma spar gpu
    for (int i = 0; i < JOBS; i++) {
        struct payment payment = {i, jobs[i].owner->account};
        settle(&payment);
    }
}

static void loop_by_value(struct job *jobs) {
#pragma spar gpu
    for (int i = 0; i < JOBS; i++) settle_copy((struct payment){i, jobs[i].owner->account});
}

#define RUN_LOOPS(pay) RUN(stream_##pay, 2) RUN(leave_##pay, JOBS) RUN(loop_##pay, 2)

int main(void) {
    EACH_WAY(RUN_LOOPS, far_)
    EACH_WAY(RUN_LOOPS, near_)
    RUN(stream_in_body, 2)
    RUN(stream_by_value, 2)
    RUN(loop_in_body, 2)
    RUN(loop_by_value, 2)
}
