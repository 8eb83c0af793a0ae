#include "interpose/items/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/address-space.h"
#include "core/fatal.h"
#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/output.h"
#include "stream/deferred-effects.h"
#include "stream/leftover-folders.h"
#include "stream/turn.h"
#include "summaries/format.h"

/* Larger old contents are kept in a file with no name. */
enum { MOST_BYTES_IN_MEMORY = 1 << 20 };

struct path_record {
    struct record record;
    off_t size; /* this and the next two are the old file's */
    struct timespec times[2];
    char *contents; /* mapped, so that it holds no descriptor; or null */
    char path[];
};

static struct path_record *as_path_record(struct record *record) {
    return (struct path_record *)record;
}

static void remove_created(struct record *record) {
    const char *path = as_path_record(record)->path;
    if (remove(path) != 0 && errno == ENOTEMPTY)
        note_leftover_folder(path);
}

static void restore(struct record *record) {
    const struct path_record *old = as_path_record(record);
    int file = open(old->path, O_WRONLY | O_CLOEXEC);
    off_t done = old->contents ? 0 : old->size;
    for (ssize_t count = 1; file >= 0 && done < old->size && count > 0; done += MAX(count, 0))
        count = write(file, old->contents + done, (size_t)(old->size - done));
    if (file < 0 || done < old->size || ftruncate(file, old->size) != 0)
        notice("cannot give '%s' its old contents back: %s", old->path, strerror(errno));
    if (file < 0)
        return;
    futimens(file, old->times);
    close(file);
}

static void unmap_contents(struct record *record) {
    const struct path_record *old = as_path_record(record);
    if (old->contents)
        munmap(old->contents, (size_t)old->size);
}

static const struct record_kind creates = {.roll_back = remove_created};
static const struct record_kind overwrites = {.roll_back = restore, .release = unmap_contents};

/* A path that still leads there once `folder` is closed.  A change of the working folder waits for its turn. */
static bool make_lasting(int folder, const char *path, char lasting[static PATH_MAX]) {
    ssize_t length = 0;
    if (folder != AT_FDCWD && *path != '/') {
        char link[sizeof "/proc/self/fd/" + 3 * sizeof folder];
        snprintf(link, sizeof link, "/proc/self/fd/%d", folder);
        length = readlink(link, lasting, PATH_MAX - 1);
        if (length <= 0)
            return false;
        lasting[length++] = '/';
    }
    return snprintf(lasting + length, (size_t)(PATH_MAX - length), "%s", path) < PATH_MAX - length;
}

static struct record *path_record_create(const struct record_kind *kind, const char *path) {
    struct record *record = record_create(kind, sizeof(struct path_record) + strlen(path) + 1);
    as_path_record(record)->contents = NULL;
    strcpy(as_path_record(record)->path, path);
    return record;
}

static bool is_creation_of(struct record *record, const char *path) {
    return record->kind == &creates && strcmp(as_path_record(record)->path, path) == 0;
}

/* The innermost call whose stream may hold creations by later items. */
static struct call *journaling_call(void) {
    struct call *call = speculative_call();
    for (struct call *level = current_call; level && !call; level = level->run->enclosing)
        if (may_speculate(level))
            call = level;
    return call;
}

/* Both items made the folder for their files, but the later one came first.  Needs the journal's lock. */
static bool take_from_later_item(struct call *call, const char *path) {
    uint64_t item = item_in_hand(call);
    for (struct record *record = call->run->speculation.journal.newest; record && record->item > item;
         record = record->older) {
        if (is_creation_of(record, path)) {
            journal_delete(call->run, record);
            return true;
        }
    }
    return false;
}

/* The lock stays until end_change, so that the file and its record appear together. */
static struct path_change lock_for_creating(struct call *call, const char *path) {
    struct path_change change = {.call = call, .is_private = true};
    struct stat status;
    journal_lock(call);
    change.was_made_ahead = take_from_later_item(call, path);
    if (change.was_made_ahead)
        journal_insert(call, path_record_create(&creates, path));
    else if (lstat(path, &status) != 0)
        change.record = path_record_create(&creates, path);
    return change;
}

struct path_change begin_creating(int folder, const char *path) {
    struct path_change change = {0};
    if (!is_in_item() || !path)
        return change;
    int saved_errno = errno;
    await_deferred_effects();
    char lasting[PATH_MAX];
    struct call *call = journaling_call();
    if (call && make_lasting(folder, path, lasting))
        change = lock_for_creating(call, lasting);
    else if (call)
        before_irreversible("a new file");
    errno = saved_errno;
    return change;
}

static int open_nameless_beside(const char *path) {
    char folder[PATH_MAX] = ".";
    const char *slash = strrchr(path, '/');
    if (slash)
        snprintf(folder, sizeof folder, "%.*s/", (int)(slash - path), path);
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
}

/* copy_file_range shares the blocks, where the file system can. */
static void *copy_to_disk(int file, const char *path, size_t size) {
    int copy = open_nameless_beside(path);
    if (copy < 0)
        return MAP_FAILED;
    size_t done = 0;
    for (ssize_t count = 1; done < size && count > 0; done += (size_t)MAX(count, 0)) {
        count = copy_file_range(file, NULL, copy, NULL, size - done, 0);
        if (count < 0)
            count = sendfile(copy, file, NULL, size - done);
    }
    void *contents = done == size ? mmap(NULL, size, PROT_READ, MAP_SHARED, copy, 0) : MAP_FAILED;
    close(copy);
    return contents;
}

static void *copy_to_memory(int file, size_t size) {
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
    void *contents = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (contents == MAP_FAILED || read(file, contents, size) == (ssize_t)size)
        return contents;
    munmap(contents, size);
    return MAP_FAILED;
}

static char *save_contents(const struct call *call, const char *path, size_t size) {
    size_t limit = call->run->speculation.resources.address_limit;
    if (limit && size > limit / ADDRESS_SPACE_DIVISOR / call->run->limits.most_window)
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *contents = size > MOST_BYTES_IN_MEMORY ? copy_to_disk(file, path, size) : copy_to_memory(file, size);
    close(file);
    return contents == MAP_FAILED ? NULL : contents;
}

/* Null if the contents cannot be saved. */
static struct record *remember_file(struct call *call, const char *path, const struct stat *status, bool truncates) {
    bool needs_contents = truncates && status->st_size;
    char *contents = needs_contents ? save_contents(call, path, (size_t)status->st_size) : NULL;
    if (needs_contents && !contents)
        return NULL;
    struct path_record *old = as_path_record(path_record_create(&overwrites, path));
    old->size = status->st_size;
    old->times[0] = status->st_atim;
    old->times[1] = status->st_mtim;
    old->contents = contents;
    return &old->record;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* These look like regular files, but have no contents to put back. */
static bool is_kernels(const char *path) {
    return starts_with(path, "/proc/") || starts_with(path, "/sys/") ||
           (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

/* Other items may write to the same file, unless this one empties it.  In a serial part they append in item order. */
static bool writes_alone(const struct call *call, int flags) {
    return flags & (O_TRUNC | O_EXCL) || (flags & O_APPEND && is_in_serial_part(call));
}

static struct path_change begin_writing(struct call *call, const char *path, int flags) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        struct path_change change = flags & O_CREAT ? lock_for_creating(call, path) : (struct path_change){0};
        change.is_private = change.record && (writes_alone(call, flags) || !(flags & O_APPEND));
        return change;
    }
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0) {
        before_irreversible("open");
        return (struct path_change){0};
    }
    if (!S_ISREG(status.st_mode) || is_kernels(path))
        return (struct path_change){.is_private = strcmp(path, "/dev/null") == 0};
    bool is_undoable = writes_alone(call, flags) && !(flags & O_EXCL) && call == speculative_call();
    struct record *old = is_undoable ? remember_file(call, path, &status, flags & O_TRUNC) : NULL;
    if (is_undoable && !old)
        before_irreversible("open");
    struct path_change change = lock_for_creating(call, path);
    if (old && change.record)
        record_destroy(change.record);
    change.record = old ? old : change.record;
    change.is_private = old;
    return change;
}

struct path_change begin_opening(int folder, const char *path, int flags) {
    struct path_change change = {.is_private = (flags & O_TMPFILE) == O_TMPFILE};
    if (!path)
        return change;
    int saved_errno = errno;
    await_deferred_effects();
    await_output_to(folder, path);
    bool writes = ((flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC)) && !change.is_private;
    char lasting[PATH_MAX];
    uint64_t written_path = writes && !is_kernels(path) ? mix_key(key_of_name(path), (uint64_t)folder) | 1 : 0;
    /* That item's output may be yet to come, so the file must not be emptied now, nor later be cut back to its present size. */
    bool is_shared = written_path && is_open_in_earlier_item(written_path);
    if (is_shared && flags & O_TRUNC && !holds_lock() && !current_call->run->stream->unordered)
        await_turn("a file that an earlier item writes");
    struct call *call = writes && !(is_shared && !(flags & O_TRUNC)) ? journaling_call() : NULL;
    if (call && make_lasting(folder, path, lasting))
        change = begin_writing(call, lasting, flags);
    else if (call)
        before_irreversible("open");
    change.written_path = written_path;
    errno = saved_errno;
    return change;
}

void end_change(struct path_change change, bool has_succeeded) {
    int saved_errno = errno;
    if (change.record && has_succeeded)
        journal_insert(change.call, change.record);
    else if (change.record)
        record_destroy(change.record);
    if (change.call)
        journal_unlock(change.call);
    errno = saved_errno;
}

void note_created(const char *path) {
    struct call *call = is_in_item() ? speculative_call() : NULL;
    if (call)
        journal_add(call, path_record_create(&creates, path));
}

static bool find_created(struct call *call, int folder, const char *path, bool forgets) {
    int saved_errno = errno;
    char lasting[PATH_MAX];
    bool is_known = path && make_lasting(folder, path, lasting);
    errno = saved_errno;
    if (!is_known)
        return false;
    journal_lock(call);
    uint64_t item = item_in_hand(call);
    struct record *record = journal_newest(call);
    while (record && record->item == item && !is_creation_of(record, lasting))
        record = record->older;
    bool is_found = record && record->item == item;
    if (is_found && forgets)
        journal_delete(call->run, record);
    journal_unlock(call);
    return is_found;
}

bool await_unless_created(int folder, const char *path, const char *reason) {
    if (!is_in_item())
        return false;
    await_deferred_effects();
    for (struct call *call; (call = speculative_call());) {
        if (find_created(call, folder, path, false))
            return true;
        if (!await_certainty(call, reason))
            break;
    }
    return false;
}

void forget_created(int folder, const char *path) {
    struct call *call = speculative_call();
    if (call)
        find_created(call, folder, path, true);
}
