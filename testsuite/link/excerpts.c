/* What a loop's own statements hand to another file is claimed, inspected and undone. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/context-takers.c" } */
#include "parts/excerpts.h"

DEFINE_LOOPS(picked, deposit(nth_account(jobs, i), i))

int main(void) {
    run_excerpts();
    RUN_LOOPS(picked, )
}
