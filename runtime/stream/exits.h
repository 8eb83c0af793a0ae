/* Calls of exit, err, error and the like inside a stream.  They are recorded and unwound, since an earlier item may
   still have output to write, or may leave the loop first. */
#ifndef SPAR_STREAM_EXITS_H
#define SPAR_STREAM_EXITS_H

#include <stdbool.h>

#include "spar/abi-stream.h"

/* An outcome beside those of enum spar_outcome. */
enum { CALLED_EXIT = -1 };

struct exit_call {
    enum { BY_EXIT, BY_ERR, BY_ERRX, BY_ERROR, BY_ERROR_AT_LINE } function;
    int status;
    int error_number;
    unsigned line;
    char *file, *message; /* from malloc, or null */
};

/* Where this thread's exits unwind to; null if they end the process. */
extern _Thread_local struct exit_catcher *exit_catcher __attribute__((tls_model("initial-exec")));

bool exit_is_caught(void);

/* Returns what the function does, or CALLED_EXIT with *caught filled in. */
int call_catching_exit(spar_part_function *function, void *context, struct spar_cursor *cursor,
                       struct exit_call *caught);

/* Carries a caught exit on: to the enclosing stream, or else to the C library. */
_Noreturn void exit_resume(struct exit_call call);

void exit_cancel(const struct exit_call *call);

/* Lets exit and its handlers flush and close the files that a blocked thread is reading. */
void disown_blocked_files(void);

#endif
