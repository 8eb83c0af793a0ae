#undef _FORTIFY_SOURCE /* it renames _longjmp to a function that ThreadSanitizer does not follow */
#include "stream/exits.h"

#include <err.h>
#include <errno.h>
#include <error.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

/* glibc's list of open files. */
extern FILE *_IO_list_all;

struct exit_catcher {
    jmp_buf resume;
    struct exit_call *caught;
};

_Thread_local struct exit_catcher *exit_catcher;

static pid_t process;

static void start_process(void) {
    process = getpid();
    exit_catcher = NULL;
}

__attribute__((constructor)) static void watch_forks(void) {
    start_process();
    pthread_atfork(NULL, NULL, start_process);
}

/* A child of vfork shares the catcher, and runs no fork handler. */
bool exit_is_caught(void) {
    return exit_catcher && getpid() == process;
}

int call_catching_exit(spar_part_function *function, void *context, struct spar_cursor *cursor,
                       struct exit_call *caught) {
    struct exit_catcher catcher, *outer = exit_catcher;
    catcher.caught = caught;
    if (_setjmp(catcher.resume)) {
        exit_catcher = outer;
        return CALLED_EXIT;
    }
    exit_catcher = &catcher;
    int outcome = function(context, cursor);
    exit_catcher = outer;
    return outcome;
}

void exit_resume(struct exit_call call) {
    if (exit_is_caught()) {
        *exit_catcher->caught = call;
        _longjmp(exit_catcher->resume, 1);
    }
    const char *format = call.message ? "%s" : NULL, *message = call.message ? call.message : "";
    errno = call.error_number;
    switch (call.function) {
    case BY_EXIT:
        break;
    case BY_ERR:
        warn(format, message);
        break;
    case BY_ERRX:
        warnx(format, message);
        break;
    case BY_ERROR:
        error(0, call.error_number, "%s", message);
        break;
    case BY_ERROR_AT_LINE:
        error_at_line(0, call.error_number, call.file, call.line, "%s", message);
        break;
    }
    free(call.message); /* error_at_line keeps the file's name */
    exit(call.status);
}

void exit_cancel(const struct exit_call *call) {
    free(call->file);
    free(call->message);
}

void disown_blocked_files(void) {
    for (FILE *file = _IO_list_all; file; file = file->_chain) {
        if (ftrylockfile(file) == 0)
            funlockfile(file);
        else if (__freading(file))
            __fsetlocking(file, FSETLOCKING_BYCALLER);
    }
}
