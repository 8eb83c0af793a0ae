/* Ends an item whose turn never comes, so that the objects of its C++ callees are destroyed.

   Code need not be ready for an exception from unlink or write.  So such a call is skipped, and the item *runs on* to the
   end of its part.  The call seems to succeed where that is easy to feign, since error paths tend to abort, and otherwise
   fails with ECANCELED.  Where no call can be skipped, the item is unwound; see unwinding.h. */
#ifndef SPAR_STREAM_ABANDONMENT_H
#define SPAR_STREAM_ABANDONMENT_H

#include <stdbool.h>
#include <stdint.h>
#include <unwind.h>

#include "spar/abi-claims.h"

struct skippable_call {
    void *resume[5]; /* for __builtin_setjmp */
};

/* In an exit_catcher. */
struct abandonment {
    struct skippable_call *call; /* that the thread is in */
    unsigned skips;
    int64_t first_skip; /* its time */
    bool is_jumping;
    _Alignas(SPAR_LARGEST_ATOMIC) unsigned char atomic[SPAR_LARGEST_ATOMIC]; /* see spar_item_atomic_place */

    /* For unwinding.c. */
    bool is_thrown; /* `exception` is in flight, or in a handler */
    bool has_left_runtime;
    struct _Unwind_Exception exception;
};

/* Jumps to the scheduler, and runs no callee's destructor. */
_Noreturn void abandon_item(void);

/* Returns from the skippable call, if the thread is in one and its item may run on.  Otherwise abandon_item. */
_Noreturn void abandon_from_call(void);

/* For an item that cannot wait, before it does what cannot be undone: abandon_from_call, if it is known not to be needed. */
void abandon_if_known(void);

/* False in C, which has no destructors, and where the rest of the item could leave a trace. */
bool may_run_on(void);

/* Counts a call that has been left out.  Abandons an item that keeps trying. */
void run_on(void);

/* Whether this thread's item runs on, or only has destructors left to run. */
bool is_being_abandoned(void);

/* The first makes `call` the thread's skippable call, and returns true, unless it is in none of the items or in another such call. */
bool begin_skippable_call(struct skippable_call *call);
void end_skippable_call(struct skippable_call *call);

/* Until the end of the block, an item that is not needed may return `result` from this function. */
#define MAY_BE_SKIPPED(result)                                                                                         \
    struct skippable_call skippable __attribute__((cleanup(end_skippable_call)));                                      \
    if (begin_skippable_call(&skippable) && __builtin_setjmp(skippable.resume))                                        \
    return result

#endif
