/* The same where the compiler sees the callees, and for stages that are functions. */
/* { dg-spar-compare threads } */
#include "parts/excerpts.h"
#include "parts/context-takers.c"

#define DEFINE_CALLER(name, ...)                                                                                       \
    __attribute__((spar_stage)) static void pay_##name(struct job *jobs, int i) { __VA_ARGS__; }                       \
    static void call_##name(struct job *jobs) {                                                                        \
        PRAGMA(spar stream)                                                                                            \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            pay_##name(jobs, i);                                                                                       \
            observe_sleep(2000);                                                                                       \
            if (i == 2) break;                                                                                         \
        }                                                                                                              \
    }

EACH_EXCERPT(DEFINE_CALLER)

#define RUN_CALLER(name, ...) RUN(call_##name, 1) RUN(call_##name, JOBS)

int main(void) {
    run_excerpts();
    EACH_EXCERPT(RUN_CALLER)
}
