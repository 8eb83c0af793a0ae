/* libspar stands in front of each of these functions, because inside the C library they call exit directly. */
#undef _FORTIFY_SOURCE /* it renames _longjmp to a function that ThreadSanitizer does not follow */
#include "stream/exits.h"

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/exit-hook.h"
#include "core/libc.h"

/* <error.h> would define these inline. */
void error(int status, int error_number, const char *format, ...);
void error_at_line(int status, int error_number, const char *file, unsigned line, const char *format, ...);

/* glibc's list of open files. */
extern FILE *_IO_list_all;

/* Code that was linked with libspar asks for a version that only libspar has, so it gets here even from a library that
   was loaded after libc.  Other code asks for libc's version.  The assembler lets this file call neither. */
#define TWO_VERSIONS(function)                                                                                         \
    __asm__(".symver " #function ", " #function "@" SPAR_LIBC_EXIT_VERSION "\n"                                        \
            ".symver " #function ", " #function "@@SPAR_ABI_1, remove")

TWO_VERSIONS(exit);
TWO_VERSIONS(err);
TWO_VERSIONS(errx);
TWO_VERSIONS(verr);
TWO_VERSIONS(verrx);
TWO_VERSIONS(error);
TWO_VERSIONS(error_at_line);

enum { SHORT_MESSAGE_BYTES = 512 };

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
static bool is_caught(void) {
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
    if (is_caught()) {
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
        LIBC(error)(0, call.error_number, "%s", message);
        break;
    case BY_ERROR_AT_LINE:
        LIBC(error_at_line)(0, call.error_number, call.file, call.line, "%s", message);
        break;
    }
    free(call.message); /* error_at_line keeps the file's name */
    run_exit_hook();
    LIBC(exit)(call.status);
    __builtin_unreachable();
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

/* Null if there is no format, or no memory. */
static char *format_message(const char *format, va_list arguments) {
    int saved_errno = errno;
    char *message;
    if (!format || vasprintf(&message, format, arguments) < 0)
        message = NULL;
    errno = saved_errno;
    return message;
}

void exit(int status) {
    exit_resume((struct exit_call){BY_EXIT, status, .error_number = errno});
}

static _Noreturn void leave_by_err(int status, const char *format, va_list arguments) {
    if (!is_caught())
        LIBC(verr)(status, format, arguments);
    char *message = format_message(format, arguments);
    exit_resume((struct exit_call){BY_ERR, status, errno, .message = message});
}

static _Noreturn void leave_by_errx(int status, const char *format, va_list arguments) {
    if (!is_caught())
        LIBC(verrx)(status, format, arguments);
    char *message = format_message(format, arguments);
    exit_resume((struct exit_call){BY_ERRX, status, errno, .message = message});
}

void verr(int status, const char *format, va_list arguments) {
    leave_by_err(status, format, arguments);
}
void verrx(int status, const char *format, va_list arguments) {
    leave_by_errx(status, format, arguments);
}

void err(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    leave_by_err(status, format, arguments);
    va_end(arguments);
}

void errx(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    leave_by_errx(status, format, arguments);
    va_end(arguments);
}

/* The C library has no form of error that takes a va_list, so it gets the finished text.  A short one needs no memory,
   whose lack may be what it reports. */
__attribute__((nonnull(3))) static void report_error(struct exit_call call, const char *file, const char *format,
                                                     va_list arguments) {
    char start[SHORT_MESSAGE_BYTES] = "";
    va_list again;
    va_copy(again, arguments);
    bool defers = call.status && is_caught();
    bool fits = vsnprintf(start, sizeof start, format, arguments) < (int)sizeof start;
    if (defers || !fits)
        call.message = format_message(format, again);
    va_end(again);
    if (defers) {
        call.file = file ? strdup(file) : NULL;
        exit_resume(call);
    }
    const char *text = call.message ? call.message : start;
    if (call.function == BY_ERROR)
        LIBC(error)(call.status, call.error_number, "%s", text);
    else
        LIBC(error_at_line)(call.status, call.error_number, file, call.line, "%s", text);
    free(call.message);
}

void error(int status, int error_number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error((struct exit_call){BY_ERROR, status, .error_number = error_number}, NULL, format, arguments);
    va_end(arguments);
}

void error_at_line(int status, int error_number, const char *file, unsigned line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error((struct exit_call){BY_ERROR_AT_LINE, status, error_number, .line = line}, file, format, arguments);
    va_end(arguments);
}
