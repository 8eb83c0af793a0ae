#ifndef SPAR_CORE_STACKS_H
#define SPAR_CORE_STACKS_H

#include <setjmp.h>
#include <stdbool.h>

/* Whether a longjmp to `target` stays within the calls that this thread has made since it was at `frame`. */
bool jump_stays_below(const jmp_buf target, const void *frame);

#endif
