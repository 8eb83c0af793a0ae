/* Reading FILEs.  If one can seek, each item notes where it finds it.  From any other the hooks take the buffered bytes
   themselves, as getc_unlocked does, so that they can log them, and can wait before a refill that would block. */
#include <errno.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "interpose/items/output.h"

/* glibc's flag for a FILE that reads what ungetc has pushed back. */
enum { IN_PUSHBACK = 0x100 };

enum { INDICATORS = _IO_EOF_SEEN | _IO_ERR_SEEN, SCANNED_AT_ONCE = 128, LEAST_LINE_BYTES = 120 };

int __underflow(FILE *file);
_Noreturn void __chk_fail(void);

static size_t buffered(const FILE *file) {
    return file->_IO_read_ptr < file->_IO_read_end ? (size_t)(file->_IO_read_end - file->_IO_read_ptr) : 0;
}

static void push_back(FILE *file, const unsigned char *data, size_t bytes) {
    while (bytes--)
        if (ungetc(data[bytes], file) == EOF)
            fatal("out of memory for the input that a stream has read ahead");
}

static void give_back(const struct input_entry *entry) {
    FILE *file = (FILE *)entry->handle;
    push_back(file, entry->data, entry->bytes);
    file->_flags = (file->_flags & ~INDICATORS) | (int)entry->flags;
}

static void seek_back(const struct input_entry *entry) {
    fseeko((FILE *)entry->handle, entry->amount + (off_t)entry->bytes, SEEK_SET);
    give_back(entry);
}

static struct input_entry *add_entry(struct call *call, input_undo *undo, FILE *file) {
    struct input_entry *entry = input_entry_add(call, undo, (uintptr_t)file);
    entry->flags = (unsigned)(file->_flags & INDICATORS);
    if (call->run->speculation.keeps_input_logs)
        note_locality(call, entry, file->_fileno);
    return entry;
}

/* A FILE asks the kernel for its offset each time, until it has once been told. */
static off_t position_of(FILE *file) {
    bool only_reads = __freading(file) && file->_mode <= 0 && !(file->_flags & IN_PUSHBACK);
    if (only_reads && file->_offset >= 0)
        return file->_offset - (off_t)buffered(file);
    int saved_errno = errno;
    if (only_reads)
        file->_offset = lseek(file->_fileno, 0, SEEK_CUR);
    off_t position = ftello(file);
    errno = saved_errno;
    return position;
}

static void note_position(struct call *call, FILE *file) {
    add_entry(call, seek_back, file)->amount = position_of(file);
    if (file->_flags & IN_PUSHBACK)
        input_entry_append(call, file->_IO_read_ptr, buffered(file));
}

/* The program has read the descriptor in a stream, and goes on with a FILE. */
static void adopt_unread(FILE *file) {
    int descriptor = descriptor_of(file);
    size_t bytes = buffered(file) ? 0 : unread_bytes(descriptor);
    if (!bytes)
        return;
    unsigned char *data = malloc(bytes);
    if (!data)
        fatal("out of memory for the input that a stream has read ahead");
    push_back(file, data, take_unread(descriptor, data, bytes, false));
    free(data);
}

/* How reads of the FILE are undone; null if they need not be.  Most items read the FILE that the last one did. */
static input_undo *undo_for(struct call *call, FILE *file) {
    static _Thread_local struct {
        FILE *file;
        uint64_t run, closings;
        input_undo *undo;
    } last __attribute__((tls_model("initial-exec")));
    uint64_t run = call->run->speculation.id, closed = closings;
    if (last.file == file && last.run == run && last.closings == closed)
        return last.undo;
    if (is_in_driver() || is_own_file(call, file))
        return NULL;
    last.file = file;
    last.run = run;
    last.closings = closed;
    return last.undo = kind_of(call, descriptor_of(file)) == FILE_SEEKABLE ? seek_back : give_back;
}

static struct call *begin_logging(struct call *call, FILE *file) {
    input_undo *undo = undo_for(call, file);
    bool is_new = undo && !input_entry_in_hand(call, undo, (uintptr_t)file);
    if (is_new && undo == seek_back)
        note_position(call, file);
    if (undo != give_back)
        return NULL;
    if (is_new)
        add_entry(call, give_back, file);
    abandon_if_insistent();
    return call;
}

/* Comes before any read.  Returns the call if the bytes must be logged, for which its newest entry is then ready. */
static inline struct call *begin_reading(FILE *file) {
    if (unread_descriptors)
        adopt_unread(file);
    struct call *call = logging_call();
    return call ? begin_logging(call, file) : NULL;
}

/* Returns how many bytes are buffered; 0 at the end, or after an error. */
static size_t refill(FILE *file) {
    if (buffered(file) || file->_flags & _IO_EOF_SEEN)
        return buffered(file);
    if (!await_input(descriptor_of(file))) {
        file->_flags |= _IO_EOF_SEEN;
        return 0;
    }
    return __underflow(file) == EOF ? 0 : buffered(file);
}

static void take(struct call *call, FILE *file, void *data, size_t bytes) {
    memcpy(data, file->_IO_read_ptr, bytes);
    input_entry_append(call, data, bytes);
    file->_IO_read_ptr += bytes;
}

/* Characters */

static int take_character(struct call *call, FILE *file) {
    unsigned char character;
    if (!refill(file))
        return EOF;
    take(call, file, &character, 1);
    return character;
}

static int hook_getc(FILE *file) {
    struct call *call = begin_reading(file);
    return call ? take_character(call, file) : getc(file);
}

static int hook_getc_unlocked(FILE *file) {
    struct call *call = begin_reading(file);
    return call ? take_character(call, file) : getc_unlocked(file);
}

static int hook_getchar(void) {
    return hook_getc(stdin);
}

static int hook_getchar_unlocked(void) {
    return hook_getc_unlocked(stdin);
}

static void take_pushed_back(const struct input_entry *entry) {
    getc((FILE *)entry->handle);
}

static int hook_ungetc(int character, FILE *file) {
    struct call *call = begin_reading(file);
    int result = ungetc(character, file);
    if (call && result != EOF)
        add_entry(call, take_pushed_back, file);
    return result;
}

/* Blocks */

static size_t waiting_bytes(FILE *file) {
    int saved_errno = errno, bytes = 0;
    ioctl(descriptor_of(file), FIONREAD, &bytes);
    errno = saved_errno;
    return (size_t)bytes;
}

/* What has arrived already is read past the buffer. */
static size_t take_block(struct call *call, FILE *file, char *data, size_t bytes) {
    size_t done = 0;
    for (size_t count = 1; done < bytes && count; done += count) {
        count = buffered(file) || bytes - done < BUFSIZ ? 0 : smaller(waiting_bytes(file), bytes - done);
        if (count) {
            count = fread(data + done, 1, count, file);
            input_entry_append(call, data + done, count);
        } else if ((count = smaller(refill(file), bytes - done))) {
            take(call, file, data + done, count);
        }
    }
    return done;
}

static size_t hook_fread(void *data, size_t size, size_t count, FILE *file) {
    struct call *call = begin_reading(file);
    return call && size ? take_block(call, file, data, size * count) / size : fread(data, size, count, file);
}

static size_t hook_fread_chk(void *data, size_t capacity, size_t size, size_t count, FILE *file) {
    if (size && count > capacity / size)
        __chk_fail();
    return hook_fread(data, size, count, file);
}

/* Lines */

/* How many of the buffered bytes belong to the line, up to `most`. */
static size_t piece_of_line(FILE *file, int delimiter, size_t most) {
    size_t count = most ? smaller(refill(file), most) : 0;
    const char *end = count ? memchr(file->_IO_read_ptr, delimiter, count) : NULL;
    return end ? (size_t)(end + 1 - file->_IO_read_ptr) : count;
}

static char *hook_fgets(char *line, int size, FILE *file) {
    struct call *call = begin_reading(file);
    if (!call || size < 2)
        return fgets(line, size, file);
    bool had_error = ferror_unlocked(file);
    size_t length = 0;
    for (size_t count;
         (!length || line[length - 1] != '\n') && (count = piece_of_line(file, '\n', (size_t)size - 1 - length));
         length += count)
        take(call, file, line + length, count);
    if (!length || (!had_error && ferror_unlocked(file) && errno != EAGAIN))
        return NULL;
    line[length] = '\0';
    return line;
}

static char *hook_fgets_chk(char *line, size_t capacity, int size, FILE *file) {
    char *result = hook_fgets(line, size > 0 ? (int)smaller((size_t)size, capacity) : size, file);
    if (result && (size_t)size > capacity && strlen(line) + 1 == capacity && !strchr(line, '\n') && !feof(file))
        __chk_fail();
    return result;
}

static bool make_room(char **line, size_t *capacity, size_t bytes) {
    if (*line && *capacity >= bytes)
        return true;
    size_t grown = larger(bytes, *line ? 2 * *capacity : LEAST_LINE_BYTES);
    char *moved = realloc(*line, grown);
    if (moved) {
        *line = moved;
        *capacity = grown;
    }
    return moved;
}

static ssize_t hook_getdelim(char **line, size_t *capacity, int delimiter, FILE *file) {
    struct call *call = begin_reading(file);
    if (!call || !line || !capacity || ferror_unlocked(file))
        /* cppcheck-suppress nullPointerRedundantCheck ; libc answers that with EINVAL */
        return getdelim(line, capacity, delimiter, file);
    size_t length = 0, count;
    do {
        count = piece_of_line(file, delimiter, SIZE_MAX);
        if (!make_room(line, capacity, length + count + 1))
            return -1;
        if (count)
            take(call, file, *line + length, count);
        length += count;
    } while (count && (*line)[length - 1] != (char)delimiter);
    if (!length)
        return -1;
    (*line)[length] = '\0';
    return (ssize_t)length;
}

static ssize_t hook_getline(char **line, size_t *capacity, FILE *file) {
    return hook_getdelim(line, capacity, '\n', file);
}

/* Formats.  The real function scans a FILE of the thread's, which takes its bytes from the program's. */

static _Thread_local struct {
    FILE *file, *origin;
    struct call *call;
} proxy;

static ssize_t feed_proxy(void *unused, char *data, size_t size) {
    (void)unused;
    size_t count = smaller(refill(proxy.origin), smaller(size, SCANNED_AT_ONCE));
    if (count)
        take(proxy.call, proxy.origin, data, count);
    return (ssize_t)count;
}

static FILE *begin_scanning(FILE *file) {
    struct call *call = begin_reading(file);
    if (!call)
        return file;
    if (!proxy.file) {
        proxy.file = fopencookie(NULL, "r", (cookie_io_functions_t){.read = feed_proxy});
        if (!proxy.file)
            fatal("out of memory");
        __fsetlocking(proxy.file, FSETLOCKING_BYCALLER);
    }
    proxy.call = call;
    proxy.origin = file;
    return proxy.file;
}

/* What the proxy has left over is the end of the last piece, which is still in the buffer that it came from. */
static int end_scanning(FILE *scanned, int result) {
    if (scanned != proxy.file)
        return result;
    size_t left = buffered(scanned);
    proxy.origin->_IO_read_ptr -= left;
    input_entry_append(proxy.call, "", 0)->bytes -= left;
    scanned->_IO_read_ptr = scanned->_IO_read_end;
    clearerr_unlocked(scanned);
    return result;
}

/* Each C standard has its own set of these. */
#define DEFINE_SCANNERS(prefix)                                                                                        \
    extern int real_##prefix##vfscanf(FILE *, const char *, va_list) __asm__(#prefix "vfscanf") __attribute__((weak)); \
    static int hook_##prefix##vfscanf(FILE *file, const char *format, va_list arguments) {                             \
        FILE *scanned = begin_scanning(file);                                                                          \
        return end_scanning(scanned, real_##prefix##vfscanf(scanned, format, arguments));                              \
    }                                                                                                                  \
    static int hook_##prefix##vscanf(const char *format, va_list arguments) {                                          \
        return hook_##prefix##vfscanf(stdin, format, arguments);                                                       \
    }                                                                                                                  \
    static int hook_##prefix##fscanf(FILE *file, const char *format, ...) {                                            \
        RETURN_WITH_ARGUMENTS(format, hook_##prefix##vfscanf(file, format, arguments));                                \
    }                                                                                                                  \
    static int hook_##prefix##scanf(const char *format, ...) {                                                         \
        RETURN_WITH_ARGUMENTS(format, hook_##prefix##vfscanf(stdin, format, arguments));                               \
    }
// clang-format off
#define SCANNERS(X, prefix)                                                                                            \
    X(prefix##vfscanf, hook_##prefix##vfscanf) X(prefix##vscanf, hook_##prefix##vscanf)                                \
    X(prefix##fscanf, hook_##prefix##fscanf) X(prefix##scanf, hook_##prefix##scanf)
// clang-format on

DEFINE_SCANNERS()
DEFINE_SCANNERS(__isoc99_)
DEFINE_SCANNERS(__isoc23_)

// clang-format off
#define READING(X)                                                                                                     \
    X(getc, hook_getc) X(fgetc, hook_getc) X(_IO_getc, hook_getc) X(getc_unlocked, hook_getc_unlocked)                 \
    X(fgetc_unlocked, hook_getc_unlocked) X(__uflow, hook_getc_unlocked) X(getchar, hook_getchar)                      \
    X(getchar_unlocked, hook_getchar_unlocked) X(ungetc, hook_ungetc) X(fread, hook_fread)                             \
    X(fread_unlocked, hook_fread) X(__fread_chk, hook_fread_chk) X(__fread_unlocked_chk, hook_fread_chk)               \
    X(fgets, hook_fgets) X(fgets_unlocked, hook_fgets) X(__fgets_chk, hook_fgets_chk)                                  \
    X(__fgets_unlocked_chk, hook_fgets_chk) X(getdelim, hook_getdelim) X(__getdelim, hook_getdelim)                    \
    X(getline, hook_getline) X(vfscanf, hook_vfscanf) X(vscanf, hook_vscanf) X(fscanf, hook_fscanf)                   \
    X(scanf, hook_scanf) SCANNERS(X, __isoc99_) SCANNERS(X, __isoc23_)
// clang-format on
DEFINE_HOOKS(file_input_hooks, READING)

/* All other ways to move a FILE can be undone only by a seek. */

void before_seeking(FILE *file, const char *reason) {
    if (begin_reading(file))
        before_irreversible(reason);
}

#define MOVES(X, name, file) X(name, before_seeking((FILE *)file, #name))
// clang-format off
#define OTHERS(X)                                                                                                      \
    MOVES(X, getw, a) MOVES(X, fgetwc, a) MOVES(X, getwc, a) MOVES(X, fgetwc_unlocked, a) MOVES(X, getwc_unlocked, a)  \
    MOVES(X, getwchar, stdin) MOVES(X, ungetwc, b) MOVES(X, fgetws, c) MOVES(X, fgetws_unlocked, c)                    \
    MOVES(X, __fgetws_chk, d) MOVES(X, getmntent, a) MOVES(X, getmntent_r, a) MOVES(X, fgetpwent, a)                   \
    MOVES(X, fgetgrent, a) X(clearerr, begin_reading((FILE *)a))
// clang-format on
DEFINE_GUARDS(file_input_guards, OTHERS)
