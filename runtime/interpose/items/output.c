#include "interpose/items/output.h"

#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#include "core/sizes.h"
#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "stream/journal.h"

/* Past the second, an item waits instead. */
enum { LEAST_RECORD_BYTES = 128, MOST_DEFERRED_BYTES = 16 << 20 };

struct output_record {
    struct record record;
    FILE *file; /* null for fflush(NULL) */
    bool flushes;
    size_t length;
    char text[];
};

/* The real functions print into an unbuffered FILE of the thread's, which hands the text to defer_text. */
static _Thread_local struct {
    FILE *file, *target;
    struct call *call;
} diversion;

static void write_record(struct record *record) {
    const struct output_record *output = (const struct output_record *)record;
    if (output->length)
        fwrite(output->text, 1, output->length, output->file);
    if (output->flushes)
        fflush(output->file);
}

static bool prints_privately(const struct record *record, struct call *call) {
    FILE *file = ((const struct output_record *)record)->file;
    return file && is_private(call, descriptor_of(file));
}

static const struct record_kind prints = {.commit = write_record, .is_harmless_for = prints_privately};

static struct output_record *as_output(struct record *record) {
    return record && record->kind == &prints ? (struct output_record *)record : NULL;
}

static void defer(struct call *call, FILE *file, const char *text, size_t length, bool flushes) {
    journal_lock(call);
    struct output_record *output = as_output(journal_newest(call));
    bool goes_on = output && output->record.item == item_in_hand(call) && output->file == file && !output->flushes;
    if (!goes_on || sizeof *output + output->length + length > output->record.bytes) {
        size_t room = larger(length, goes_on ? smaller(2 * output->length, BUFSIZ) : LEAST_RECORD_BYTES);
        output = (struct output_record *)record_create(&prints, sizeof *output + room);
        output->file = file;
        output->length = 0;
        journal_insert(call, &output->record);
    }
    memcpy(output->text + output->length, text, length);
    output->length += length;
    output->flushes = flushes;
    journal_unlock(call);
}

static ssize_t defer_text(void *unused, const char *text, size_t length) {
    (void)unused;
    defer(diversion.call, diversion.target, text, length, false);
    return (ssize_t)length;
}

static bool open_diversion(void) {
    int saved_errno = errno;
    diversion.file = fopencookie(NULL, "w", (cookie_io_functions_t){.write = defer_text});
    if (diversion.file) {
        setvbuf(diversion.file, NULL, _IONBF, 0);
        __fsetlocking(diversion.file, FSETLOCKING_BYCALLER);
    }
    errno = saved_errno;
    return diversion.file;
}

/* The program can look at a FILE in memory without any call. */
static bool can_defer(const struct call *call, FILE *file, size_t length) {
    bool fits = call->run->speculation.journal.bytes + length < MOST_DEFERRED_BYTES || holds_lock();
    return fits && descriptor_of(file) >= 0 && __fwritable(file) && (diversion.file || open_diversion());
}

/* The call in whose journal the output belongs; or null if it may be written now. */
static struct call *deferring_call(FILE *file, size_t length) {
    for (struct call *call; (call = speculative_call());) {
        int descriptor = descriptor_of(file);
        if (descriptor < 0 ? is_own_file(call, file) : is_private(call, descriptor))
            return NULL;
        if (call->run->stream->effect_flags & SPAR_IS_EAGER)
            return NULL;
        if (can_defer(call, file, length))
            return call;
        if (!await_certainty(call, "output"))
            return NULL;
    }
    return NULL;
}

/* Where output for `file` goes.  `length` is 0 if it is not known. */
static FILE *divert(FILE *file, size_t length) {
    struct call *call = is_in_item() ? deferring_call(file, length) : NULL;
    if (!call)
        return file;
    diversion.call = call;
    diversion.target = file;
    return diversion.file;
}

static bool is_same_file(FILE *file, const struct stat *status) {
    struct stat own;
    return file && fstat(descriptor_of(file), &own) == 0 && own.st_dev == status->st_dev &&
           own.st_ino == status->st_ino;
}

/* With a null `file`, looks for output to the file with this name. */
static bool find_output(struct record *newest, FILE *file, int folder, const char *path) {
    struct stat status;
    const FILE *compared = NULL;
    for (struct record *record = newest; record; record = record->older) {
        const struct output_record *output = as_output(record);
        if (output && file && output->file == file)
            return true;
        if (!output || file || output->file == stderr || output->file == compared)
            continue;
        if (!compared && fstatat(folder, path, &status, 0) != 0)
            return false;
        if (is_same_file(output->file, &status))
            return true;
        compared = output->file;
    }
    return false;
}

/* A record that is being written has left the list, so this waits for that. */
static bool has_deferred(struct call *call, FILE *file, int folder, const char *path) {
    struct journal *journal = &call->run->speculation.journal;
    if (!journal->bytes)
        return false;
    lock_acquire(&journal->commit_lock);
    lock_acquire(&journal->lock);
    bool is_found = find_output(journal_newest(call), file, folder, path);
    lock_release(&journal->lock);
    lock_release(&journal->commit_lock);
    return is_found;
}

static void await_output(FILE *file, int folder, const char *path, const char *reason) {
    speculative_call();
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        if (is_oldest(call) || !has_deferred(call, file, folder, path))
            continue;
        if (!await_certainty(call, reason))
            return;
        speculative_call();
    }
}

void await_output_of(FILE *file, const char *reason) {
    if (__fwritable(file))
        await_output(file, 0, NULL, reason);
}

void await_output_to(int folder, const char *path) {
    await_output(NULL, folder, path, "open");
}

/* The hooks */

int __vfprintf_chk(FILE *file, int level, const char *format, va_list arguments);

static int hook_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(divert(file, 0), format, arguments);
}

static int hook_vfprintf_chk(FILE *file, int level, const char *format, va_list arguments) {
    return __vfprintf_chk(divert(file, 0), level, format, arguments);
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

static int hook_fputs(const char *text, FILE *file) {
    return fputs(text, divert(file, 0));
}

static int hook_puts(const char *text) {
    FILE *file = divert(stdout, 0);
    return file == stdout ? puts(text) : fprintf(file, "%s\n", text);
}

static int hook_fputc(int character, FILE *file) {
    return putc(character, divert(file, 1));
}

static int hook_fputc_unlocked(int character, FILE *file) {
    return putc_unlocked(character, divert(file, 1));
}

static int hook_putchar(int character) {
    return hook_fputc(character, stdout);
}

static int hook_putchar_unlocked(int character) {
    return hook_fputc_unlocked(character, stdout);
}

static size_t hook_fwrite(const void *data, size_t size, size_t count, FILE *file) {
    return fwrite(data, size, count, divert(file, size * count));
}

static size_t hook_fwrite_unlocked(const void *data, size_t size, size_t count, FILE *file) {
    return (fwrite_unlocked)(data, size, count, divert(file, size * count));
}

static int hook_fflush(FILE *file) {
    struct call *call = NULL;
    if (is_in_item())
        call = !file ? speculative_call() : __fwritable(file) ? deferring_call(file, 0) : NULL;
    if (call)
        defer(call, file, "", 0, true);
    return call && file ? 0 : fflush(file);
}

/* These print inside the C library, where no hook is. */

static void hook_perror(const char *text) {
    FILE *file = divert(stderr, 0);
    if (file == stderr)
        perror(text);
    else
        fprintf(file, "%s%s%m\n", text ? text : "", text && *text ? ": " : "");
}

static int print_warning(bool has_error, const char *format, va_list arguments) {
    int error = errno;
    FILE *file = divert(stderr, 0);
    if (file == stderr && has_error)
        vwarn(format, arguments);
    else if (file == stderr)
        vwarnx(format, arguments);
    if (file == stderr)
        return 0;
    fprintf(file, "%s: ", program_invocation_short_name);
    if (format)
        vfprintf(file, format, arguments);
    return fprintf(file, "%s%s\n", format && has_error ? ": " : "", has_error ? strerror(error) : "");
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

/* Wide characters are not diverted. */
static FILE *before_printing(FILE *file, const char *reason) {
    if (is_in_item() && !(current_call->run->speculation.id && is_own_file(current_call, file)))
        before_irreversible(reason);
    return file;
}

static int hook_fwprintf(FILE *file, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwprintf(before_printing(file, "fwprintf"), format, arguments));
}

static int hook_wprintf(const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwprintf(before_printing(stdout, "wprintf"), format, arguments));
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
    X(fwprintf, hook_fwprintf)
// clang-format on
DEFINE_HOOKS(output_hooks, OUTPUT)

static void before_positioning(long file, bool moves, const char *reason) {
    if (!is_in_item())
        return;
    await_output_of((FILE *)file, reason);
    if (moves)
        before_seeking((FILE *)file, reason);
}

#define TELLS(X, name) X(name, before_positioning(a, false, #name))
#define SEEKS(X, name) X(name, before_positioning(a, true, #name))
#define PRINTS(X, name, file) X(name, before_printing((FILE *)file, #name))
// clang-format off
#define POSITIONING(X)                                                                                                 \
    TELLS(X, ftell) TELLS(X, ftello) TELLS(X, ftello64) TELLS(X, fgetpos) TELLS(X, fgetpos64) SEEKS(X, fseek)          \
    SEEKS(X, fseeko) SEEKS(X, fseeko64) SEEKS(X, fsetpos) SEEKS(X, fsetpos64) SEEKS(X, rewind)                         \
    PRINTS(X, __overflow, a) PRINTS(X, putw, b) PRINTS(X, fputwc, b) PRINTS(X, putwc, b) PRINTS(X, fputws, b)          \
    PRINTS(X, putwchar, stdout) PRINTS(X, vfwprintf, a) PRINTS(X, vwprintf, stdout)
// clang-format on
DEFINE_GUARDS(position_guards, POSITIONING)
