/* Ends an item whose turn never comes.  Where it waits in a call from C++, its callees are unwound as a cancelled thread's
   are, so that their objects are destroyed.  The plugin prepares such calls; see plugin/emit/waiting-calls.h. */
#ifndef SPAR_STREAM_ABANDONMENT_H
#define SPAR_STREAM_ABANDONMENT_H

#include <stdbool.h>
#include <unwind.h>

/* A call that fails if its item cannot be unwound from there, as in a destructor.  The item then goes on, and each such
   call fails in turn. */
struct fallible_call {
    void *resume[5]; /* for __builtin_setjmp */
    bool may_throw;  /* by its declaration, so that any caller is prepared */
};

/* In an exit_catcher. */
struct abandonment {
    struct fallible_call *call;
    unsigned failures;
    bool has_begun;  /* the item has been told */
    bool is_thrown;  /* `exception` is in flight, or in a handler */
    bool is_jumping; /* back to the scheduler */
    bool has_passed_runtime;
    struct _Unwind_Exception exception;
};

/* Jumps to the scheduler.  For a fault, and for the waits that the plugin puts among the loop's own statements. */
_Noreturn void abandon_item(void);

/* For a wait in a function that the program has called. */
_Noreturn void abandon_from_call(void);

/* Whether a function on the item's stack may have objects. */
bool item_has_clean_ups(void);

/* Whether this thread's item is being unwound, or has had a call fail. */
bool is_being_abandoned(void);

/* For the macro. */
bool begin_fallible_call(struct fallible_call *call, bool may_throw);
void end_fallible_call(struct fallible_call *call);

/* Until the end of the block, an abandoned item may return `failure` from this function, with errno set. */
#define MAY_FAIL_WITH(failure, may_throw)                                                                              \
    struct fallible_call fallible __attribute__((cleanup(end_fallible_call)));                                         \
    if (begin_fallible_call(&fallible, may_throw) && __builtin_setjmp(fallible.resume))                                \
    return failure

/* The same for a call of the C library's function of this name. */
#define MAY_FAIL_AS(name, failure) MAY_FAIL_WITH(failure, !__builtin_has_attribute(name, nothrow))

#endif
