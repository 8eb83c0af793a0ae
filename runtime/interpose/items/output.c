#include "interpose/items/output.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#include <stdlib.h>

#include "core/sizes.h"
#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "stream/journal.h"

enum { SHORT_TEXT_BYTES = 1024 };

/* Whether the call's item must keep what it prints there to itself, for now.  A proxy keeps it for the root. */
static bool holds_back(struct call *call, FILE *file) {
    bool is_speculative = may_speculate(call) && !(call->run->stream->effect_flags & SPAR_IS_EAGER);
    if (!is_speculative && !orders_output(call))
        return false;
    if (!file)
        return true;
    int descriptor = descriptor_of(file);
    return descriptor < 0   ? !is_own_file(call, file)
           : is_speculative ? !is_private(call, descriptor)
                            : !is_own(call, descriptor);
}

static bool is_due(const struct call *call) {
    return is_oldest(call) || is_in_sink(call);
}

/* Returns false if the item cannot wait.  In an unordered stream it need not. */
static bool await_turn_to_print(struct call *call, const char *reason) {
    if (!orders_output(call))
        return await_certainty(call, reason);
    if (is_in_signal_handler())
        return false;
    if (holds_lock()) {
        abandon_if_known();
        return false;
    }
    if (!call->run->stream->unordered &&
        wait_for_items(call, item_in_hand(call), WAIT_FOR_OUTPUT, FOREVER) == TURN_NEVER_COMES)
        abandon_from_call();
    return true;
}

/* The program can look at a FILE in memory without any call.  It can tell a deferred call from one that fails by its
   result, but messages are written for better or worse. */
static bool can_defer(struct call *call, FILE *file, size_t bytes) {
    bool is_remote = call->run->await_remote_turn;
    if (file && (descriptor_of(file) < 0 || !__fwritable(file) || (is_remote && file != stdout && file != stderr)))
        return false;
    if (!output_log_reaches(call)) {
        call->run->speculation.resources.most_window = MOST_LOGGED_ITEMS;
        return false;
    }
    return (output_log_has_room(call, bytes) && (file == stderr || !checks_output(call))) || holds_lock();
}

enum output_turn { HAS_TURN, CANNOT_WAIT, IS_DROPPED };

static enum output_turn await_turn_for_text(struct call *call) {
    MAY_BE_SKIPPED(IS_DROPPED);
    return await_turn_to_print(call, "output") ? HAS_TURN : CANNOT_WAIT;
}

/* The call in whose log the output belongs; or null if it may be written now.  `file` is null for all files. */
static struct call *deferring_call(FILE *file, size_t bytes) {
    for (struct call *call = is_in_item() ? current_call : NULL; call; call = call->run->enclosing) {
        if (!call->run->speculation.id)
            continue;
        bool is_remote = call->run->await_remote_turn;
        if ((is_remote || !is_due(call)) && holds_back(call, file)) {
            if (can_defer(call, file, bytes))
                return call;
            enum output_turn turn = await_turn_for_text(call);
            if (turn == IS_DROPPED || (is_remote && (file == stdout || file == stderr)))
                return call;
            if (turn == HAS_TURN)
                commit_item(call);
        } else if (is_due(call)) {
            commit_item(call);
        }
    }
    return NULL;
}

/* On a serving rank, the root writes what does not fit. */
static void add_to_log(struct call *call, struct output output) {
    struct run *run = call->run;
    if (run->send_output && !output_log_has_room(call, output.bytes) && !holds_lock())
        run->send_output(call, &output);
    else
        output_log_add(call, &output);
}

/* Returns false if the caller is to write it. */
static bool defer(FILE *file, enum output_kind kind, const void *text, size_t bytes) {
    struct output output = {.file = file, .kind = kind, .text = text, .bytes = bytes};
    if (is_in_item() && output_log_lengthen(current_call, &output))
        return true;
    struct call *call = deferring_call(file, bytes);
    if (call && !is_being_abandoned())
        add_to_log(call, output);
    return call;
}

static bool defer_text(FILE *file, const char *text) {
    return is_in_item() && defer(file, OUTPUT_BYTES, text, strlen(text));
}

bool defer_for_enclosing_item(struct call *call, const struct output *output) {
    for (; call; call = call->run->enclosing) {
        bool is_held = call->run->speculation.id && !is_due(call) && holds_back(call, output->file);
        if (is_held && output_log_reaches(call)) {
            output_log_add(call, output);
            return true;
        }
        if (is_held)
            wait_for_items(call, item_in_hand(call), WAIT_FOR_OUTPUT, FOREVER);
        if (call->run->speculation.id && is_due(call))
            output_log_write(call);
    }
    return false;
}

static bool is_same_file(FILE *file, const struct stat *status) {
    struct stat own;
    return file && fstat(descriptor_of(file), &own) == 0 && own.st_dev == status->st_dev &&
           own.st_ino == status->st_ino;
}

static bool is_that_file(FILE *file, void *wanted) {
    return file == wanted;
}

struct named_file {
    int folder;
    const char *path;
    const FILE *compared;
};

static bool has_name(FILE *file, void *argument) {
    struct named_file *wanted = argument;
    struct stat status;
    if (file == stderr || file == wanted->compared)
        return false;
    wanted->compared = file;
    return fstatat(wanted->folder, wanted->path, &status, 0) == 0 && is_same_file(file, &status);
}

static void await_output(bool (*is_wanted)(FILE *file, void *argument), void *argument, const char *reason) {
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        if (!call->run->speculation.id)
            continue;
        if (is_due(call) || (output_log_holds(call, is_wanted, argument) && await_turn_to_print(call, reason)))
            commit_item(call);
    }
}

void await_output_of(FILE *file, const char *reason) {
    if (__fwritable(file))
        await_output(is_that_file, file, reason);
}

void await_output_to(int folder, const char *path) {
    await_output(has_name, &(struct named_file){.folder = folder, .path = path}, "open");
}

void await_all_output(void) {
    await_output(NULL, NULL, "output");
}

/* For what cannot be deferred, or looks at the FILE: all earlier items may yet print there. */
static void await_turn_with(FILE *file, const char *reason) {
    for (struct call *call = is_in_item() ? current_call : NULL; call; call = call->run->enclosing) {
        if (!call->run->speculation.id)
            continue;
        if (is_due(call) || (holds_back(call, file) && await_turn_to_print(call, reason)))
            commit_item(call);
    }
}

/* The hooks */

int __vfprintf_chk(FILE *file, int level, const char *format, va_list arguments);
int __vsnprintf_chk(char *text, size_t room, int level, size_t object_size, const char *format, va_list arguments);
int __vfwprintf_chk(FILE *file, int level, const wchar_t *format, va_list arguments);

static int format_text(char *text, size_t room, int level, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = level ? __vsnprintf_chk(text, room, level, room, format, copy) : vsnprintf(text, room, format, copy);
    va_end(copy);
    return length;
}

/* Returns the length of the text, or -1 if the caller is to print it. */
static int defer_formatted(FILE *file, int level, const char *format, va_list arguments) {
    struct output output = {.file = file, .kind = OUTPUT_BYTES, .text = "", .bytes = 0};
    if (!(is_in_item() && output_log_lengthen(current_call, &output)) && !deferring_call(file, 0))
        return -1;
    char start[SHORT_TEXT_BYTES], *text = start;
    int length = format_text(start, sizeof start, level, format, arguments);
    if (length >= SHORT_TEXT_BYTES) {
        int saved_errno = errno;
        text = deferring_call(file, (size_t)length) ? malloc((size_t)length + 1) : NULL;
        errno = saved_errno;
        length = text ? format_text(text, (size_t)length + 1, level, format, arguments) : -1;
    }
    if (length < 0)
        await_turn_with(file, "output");
    else if (!defer(file, OUTPUT_BYTES, text, (size_t)length))
        length = -1;
    if (text != start)
        free(text);
    return length;
}

static int hook_vfprintf(FILE *file, const char *format, va_list arguments) {
    int length = defer_formatted(file, 0, format, arguments);
    return length >= 0 ? length : vfprintf(file, format, arguments);
}

static int hook_vfprintf_chk(FILE *file, int level, const char *format, va_list arguments) {
    int length = defer_formatted(file, level, format, arguments);
    return length >= 0 ? length : __vfprintf_chk(file, level, format, arguments);
}

static int hook_vprintf(const char *format, va_list arguments) {
    return hook_vfprintf(stdout, format, arguments);
}

static int hook_vprintf_chk(int level, const char *format, va_list arguments) {
    return hook_vfprintf_chk(stdout, level, format, arguments);
}

static int hook_fprintf(FILE *file, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfprintf(file, format, arguments));
}

static int hook_fprintf_chk(FILE *file, int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfprintf_chk(file, level, format, arguments));
}

static int hook_printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfprintf(stdout, format, arguments));
}

static int hook_printf_chk(int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfprintf_chk(stdout, level, format, arguments));
}

static int hook_fputc(int character, FILE *file) {
    unsigned char byte = (unsigned char)character;
    return defer(file, OUTPUT_BYTES, &byte, 1) ? byte : putc(character, file);
}

static int hook_fputs(const char *text, FILE *file) {
    return defer_text(file, text) ? 1 : fputs(text, file);
}

static int hook_puts(const char *text) {
    if (!defer_text(stdout, text))
        return puts(text);
    return hook_fputc('\n', stdout) == EOF ? EOF : (int)smaller(strlen(text) + 1, INT_MAX);
}

static int hook_fputc_unlocked(int character, FILE *file) {
    unsigned char byte = (unsigned char)character;
    return defer(file, OUTPUT_BYTES, &byte, 1) ? byte : putc_unlocked(character, file);
}

static int hook_putw(int word, FILE *file) {
    return defer(file, OUTPUT_BYTES, &word, sizeof word) ? 0 : putw(word, file);
}

static int hook_putchar(int character) {
    return hook_fputc(character, stdout);
}

static int hook_putchar_unlocked(int character) {
    return hook_fputc_unlocked(character, stdout);
}

static size_t hook_fwrite(const void *data, size_t size, size_t count, FILE *file) {
    return size && defer(file, OUTPUT_BYTES, data, size * count) ? count : fwrite(data, size, count, file);
}

static size_t hook_fwrite_unlocked(const void *data, size_t size, size_t count, FILE *file) {
    return size && defer(file, OUTPUT_BYTES, data, size * count) ? count : (fwrite_unlocked)(data, size, count, file);
}

static int hook_fflush(FILE *file) {
    bool is_deferred = (!file || __fwritable(file)) && defer(file, OUTPUT_FLUSH, "", 0);
    return is_deferred && file ? 0 : fflush(file);
}

/* These print inside the C library, where no hook is. */

static void hook_perror(const char *text) {
    if (deferring_call(stderr, 0))
        hook_fprintf(stderr, "%s%s%m\n", text ? text : "", text && *text ? ": " : "");
    else
        perror(text);
}

static int print_warning(bool has_error, const char *format, va_list arguments) {
    int error = errno;
    if (!deferring_call(stderr, 0)) {
        (has_error ? vwarn : vwarnx)(format, arguments);
        return 0;
    }
    hook_fprintf(stderr, "%s: ", program_invocation_short_name);
    if (format)
        hook_vfprintf(stderr, format, arguments);
    return hook_fprintf(stderr, "%s%s\n", format && has_error ? ": " : "", has_error ? strerror(error) : "");
}

static int hook_vwarn(const char *format, va_list arguments) {
    return print_warning(true, format, arguments);
}

static int hook_vwarnx(const char *format, va_list arguments) {
    return print_warning(false, format, arguments);
}

static int hook_warn(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, print_warning(true, format, arguments));
}

static int hook_warnx(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, print_warning(false, format, arguments));
}

static int hook_vfwprintf_chk(FILE *file, int level, const wchar_t *format, va_list arguments) {
    int saved_errno = errno;
    wchar_t *text;
    size_t length;
    FILE *memory = deferring_call(file, 0) ? open_wmemstream(&text, &length) : NULL;
    errno = saved_errno;
    if (!memory) {
        await_turn_with(file, "output");
        return __vfwprintf_chk(file, level, format, arguments);
    }
    int result = __vfwprintf_chk(memory, level, format, arguments);
    fclose(memory);
    struct output output = {.file = file, .kind = OUTPUT_WIDE, .text = text, .bytes = length * sizeof *text};
    if (!defer(file, OUTPUT_WIDE, text, output.bytes))
        write_output(&output);
    free(text);
    return result;
}

static int hook_vfwprintf(FILE *file, const wchar_t *format, va_list arguments) {
    return hook_vfwprintf_chk(file, 0, format, arguments);
}

static int hook_vwprintf(const wchar_t *format, va_list arguments) {
    return hook_vfwprintf_chk(stdout, 0, format, arguments);
}

static int hook_vwprintf_chk(int level, const wchar_t *format, va_list arguments) {
    return hook_vfwprintf_chk(stdout, level, format, arguments);
}

static int hook_fwprintf(FILE *file, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfwprintf_chk(file, 0, format, arguments));
}

static int hook_fwprintf_chk(FILE *file, int level, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfwprintf_chk(file, level, format, arguments));
}

static int hook_wprintf(const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfwprintf_chk(stdout, 0, format, arguments));
}

static int hook_wprintf_chk(int level, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, hook_vfwprintf_chk(stdout, level, format, arguments));
}

static int hook_fputws(const wchar_t *text, FILE *file) {
    return defer(file, OUTPUT_WIDE, text, wcslen(text) * sizeof *text) ? 1 : fputws(text, file);
}

static wint_t hook_fputwc(wchar_t character, FILE *file) {
    return defer(file, OUTPUT_WIDE, &character, sizeof character) ? (wint_t)character : fputwc(character, file);
}

static wint_t hook_putwchar(wchar_t character) {
    return hook_fputwc(character, stdout);
}

// clang-format off
#define OUTPUT(X)                                                                                                      \
    X(printf, hook_printf) X(__printf_chk, hook_printf_chk) X(fprintf, hook_fprintf)                                   \
    X(__fprintf_chk, hook_fprintf_chk) X(vprintf, hook_vprintf) X(__vprintf_chk, hook_vprintf_chk)                     \
    X(vfprintf, hook_vfprintf) X(__vfprintf_chk, hook_vfprintf_chk) X(puts, hook_puts) X(fputs, hook_fputs)            \
    X(fputs_unlocked, hook_fputs) X(fputc, hook_fputc) X(putc, hook_fputc) X(_IO_putc, hook_fputc)                     \
    X(fputc_unlocked, hook_fputc_unlocked) X(putc_unlocked, hook_fputc_unlocked) X(putchar, hook_putchar)              \
    X(putchar_unlocked, hook_putchar_unlocked) X(fwrite, hook_fwrite) X(fwrite_unlocked, hook_fwrite_unlocked)         \
    X(fflush, hook_fflush) X(fflush_unlocked, hook_fflush) X(perror, hook_perror) X(warn, hook_warn)                   \
    X(warnx, hook_warnx) X(vwarn, hook_vwarn) X(vwarnx, hook_vwarnx) X(wprintf, hook_wprintf)                          \
    X(fwprintf, hook_fwprintf) X(__wprintf_chk, hook_wprintf_chk) X(__fwprintf_chk, hook_fwprintf_chk)                 \
    X(vwprintf, hook_vwprintf) X(vfwprintf, hook_vfwprintf) X(__vwprintf_chk, hook_vwprintf_chk)                       \
    X(__vfwprintf_chk, hook_vfwprintf_chk) X(fputws, hook_fputws) X(fputws_unlocked, hook_fputws)                      \
    X(fputwc, hook_fputwc) X(putwc, hook_fputwc) X(fputwc_unlocked, hook_fputwc) X(putwc_unlocked, hook_fputwc)        \
    X(putwchar, hook_putwchar) X(putwchar_unlocked, hook_putwchar) X(putw, hook_putw)
// clang-format on
DEFINE_HOOKS(output_hooks, OUTPUT)

static void before_positioning(long file, bool moves, const char *reason) {
    if (!is_in_item())
        return;
    await_output_of((FILE *)file, reason);
    if (moves)
        before_seeking((FILE *)file, reason);
}

void before_message(void) {
    await_turn_with(stderr, "error");
}

#define TELLS(X, name) X(name, before_positioning(a, false, #name))
#define SEEKS(X, name) X(name, before_positioning(a, true, #name))
#define PRINTS(X, name, file) X(name, await_turn_with((FILE *)file, #name))
#define ASKS(X, name) X(name, if (__fwriting((FILE *)a)) await_turn_with((FILE *)a, #name))
// clang-format off
#define POSITIONING(X)                                                                                                 \
    TELLS(X, ftell) TELLS(X, ftello) TELLS(X, ftello64) TELLS(X, fgetpos) TELLS(X, fgetpos64) SEEKS(X, fseek)          \
    SEEKS(X, fseeko) SEEKS(X, fseeko64) SEEKS(X, fsetpos) SEEKS(X, fsetpos64) SEEKS(X, rewind)                         \
    PRINTS(X, __overflow, a) PRINTS(X, psignal, stderr) PRINTS(X, psiginfo, stderr) ASKS(X, ferror)                    \
    ASKS(X, ferror_unlocked)
// clang-format on
DEFINE_GUARDS(position_guards, POSITIONING)
