/* exit, and the functions that call it from inside the C library.  In a stream or a graph they hand the call to
   stream/exits.h, which carries it out in item order. */
#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

/* <error.h> would define these inline. */
void error(int status, int error_number, const char *format, ...);
void error_at_line(int status, int error_number, const char *file, unsigned line, const char *format, ...);

enum { SHORT_MESSAGE_BYTES = 512 };

#define FUNCTIONS(X) X(exit) X(err) X(errx) X(verr) X(verrx) X(error) X(error_at_line)
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(FUNCTIONS)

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
    if (spar_hooks.exit_is_caught())
        spar_hooks.exit_resume((struct exit_call){.function = BY_EXIT, .status = status, .error_number = errno});
    spar_hooks.run_exit_hook();
    NEXT(exit)(status);
    __builtin_unreachable();
}

static _Noreturn void leave_by_err(int status, const char *format, va_list arguments) {
    if (!spar_hooks.exit_is_caught())
        NEXT(verr)(status, format, arguments);
    char *message = format_message(format, arguments);
    spar_hooks.exit_resume(
        (struct exit_call){.function = BY_ERR, .status = status, .error_number = errno, .message = message});
}

static _Noreturn void leave_by_errx(int status, const char *format, va_list arguments) {
    if (!spar_hooks.exit_is_caught())
        NEXT(verrx)(status, format, arguments);
    char *message = format_message(format, arguments);
    spar_hooks.exit_resume(
        (struct exit_call){.function = BY_ERRX, .status = status, .error_number = errno, .message = message});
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
    bool defers = call.status && spar_hooks.exit_is_caught();
    bool fits = vsnprintf(start, sizeof start, format, arguments) < (int)sizeof start;
    if (defers || !fits)
        call.message = format_message(format, again);
    va_end(again);
    if (defers) {
        call.file = file ? strdup(file) : NULL;
        spar_hooks.exit_resume(call);
    }
    const char *text = call.message ? call.message : start;
    spar_hooks.before_message();
    if (call.function == BY_ERROR)
        NEXT(error)(call.status, call.error_number, "%s", text);
    else
        NEXT(error_at_line)(call.status, call.error_number, file, call.line, "%s", text);
    free(call.message);
}

void error(int status, int error_number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error((struct exit_call){.function = BY_ERROR, .status = status, .error_number = error_number}, NULL, format,
                 arguments);
    va_end(arguments);
}

void error_at_line(int status, int error_number, const char *file, unsigned line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error(
        (struct exit_call){.function = BY_ERROR_AT_LINE, .status = status, .error_number = error_number, .line = line},
        file, format, arguments);
    va_end(arguments);
}
