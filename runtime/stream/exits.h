/* Calls of exit, err, error and the like inside a stream, and of longjmp and pthread_exit.  They are recorded and unwound,
   since an earlier item may still have output to write, or may leave the loop first. */
#ifndef SPAR_STREAM_EXITS_H
#define SPAR_STREAM_EXITS_H

#include <setjmp.h>
#include <stdbool.h>

#include "spar/abi-stream.h"

/* An outcome beside those of enum spar_outcome. */
enum { CALLED_EXIT = -1 };

struct exit_call {
    enum {
        BY_EXIT,
        BY_ERR,
        BY_ERRX,
        BY_ERROR,
        BY_ERROR_AT_LINE,
        BY_ASSERTION,      /* on another rank; the message has the function, a newline and the text */
        BY_SIGNAL,         /* on another rank */
        BY_IMMEDIATE_EXIT, /* _exit, on another rank */
        BY_LONGJMP,
        BY_THREAD_EXIT /* or cancellation */
    } function;
    int status; /* or the signal, or the value for setjmp */
    int error_number;
    unsigned line;
    char *file, *message;     /* from malloc, or null */
    bool may_be_interruption; /* a longjmp, perhaps from the handler of a signal that no item has caused */
    void *stack;              /* from malloc, or null; see copy_of_stack */
    void *target;             /* the jmp_buf, or the thread's result */
};

/* Such a call must be carried on by the thread that started the stream, and the process outlives it. */
static inline bool is_jump(const struct exit_call *call) {
    return call->function == BY_LONGJMP || call->function == BY_THREAD_EXIT;
}

/* How often this thread has been stopped on its way to its end.  libc will not cancel it again. */
extern _Thread_local unsigned thread_exits_caught __attribute__((tls_model("initial-exec")));

/* Where this thread's exits unwind to; null if they end the process. */
extern _Thread_local struct exit_catcher *exit_catcher __attribute__((tls_model("initial-exec")));

bool exit_is_caught(void);

/* Returns what the function does, or CALLED_EXIT with *caught filled in. */
int call_catching_exit(spar_part_function *function, void *context, struct spar_cursor *cursor,
                       struct exit_call *caught);

/* The same outside any item, where only jumps are caught. */
int call_catching_jump(spar_part_function *function, void *context, struct exit_call *caught);

/* For the interposers, before libc's longjmp and pthread_exit.  The first returns unless the jump leaves a call. */
void catch_jump(jmp_buf target, int value);
void prepare_thread_exit(void *result);

/* Carries a caught exit on: to the enclosing stream, or else to the C library. */
_Noreturn void exit_resume(struct exit_call call);

void exit_cancel(const struct exit_call *call);

/* Lets exit and its handlers flush and close the files that a blocked thread is reading. */
void disown_blocked_files(void);

#endif
