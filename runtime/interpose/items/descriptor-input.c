/* Reading descriptors and folders. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "marshal/images.h"
#include "stream/iostreams.h"

/* How long a jump may wait for a source that waits for input; it grows from the first to the second. */
enum { FIRST_POLL_MILLISECONDS = 1, LAST_POLL_MILLISECONDS = 16 };

enum { MOST_FALSE_ENDS = 4 };

/* The ends of files that this thread's item has been told of since it was overtaken. */
static _Thread_local struct {
    uint64_t run;
    unsigned count;
} false_ends;

_Noreturn void __chk_fail(void);

static bool is_ready(int descriptor, int milliseconds) {
    int count = poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds);
    return count > 0 || (count < 0 && errno != EINTR);
}

static enum turn poll_for_turn(int descriptor) {
    if (is_ready(descriptor, 0) || fcntl(descriptor, F_GETFL) & O_NONBLOCK)
        return TURN_HAS_COME;
    for (int milliseconds = FIRST_POLL_MILLISECONDS;; milliseconds = MIN(2 * milliseconds, LAST_POLL_MILLISECONDS)) {
        enum turn turn = wait_for_turn(NULL, 0);
        if (turn != TURN_PENDING)
            return turn;
        if (is_ready(descriptor, milliseconds))
            return TURN_HAS_COME;
    }
}

bool await_input(int descriptor) {
    int saved_errno = errno;
    enum turn turn = descriptor < 0 ? TURN_HAS_COME : poll_for_turn(descriptor);
    errno = saved_errno;
    if (turn == TURN_HAS_COME)
        return true;
    uint64_t run = current_call->run->speculation.id;
    false_ends.count = false_ends.run == run ? false_ends.count + 1 : 1;
    false_ends.run = run;
    return false;
}

void abandon_if_insistent(void) {
    if (false_ends.count > MOST_FALSE_ENDS && false_ends.run == current_call->run->speculation.id && !holds_lock())
        abandon_from_call();
}

/* The call that logs what is read from the descriptor; or null. */
static struct call *reading_call(int descriptor) {
    struct call *call = logging_call();
    return call && descriptor >= 0 && !is_in_driver() && !is_own(call, descriptor) ? call : NULL;
}

void before_taking(int descriptor, const char *reason) {
    if (!reading_call(descriptor))
        return;
    before_irreversible(reason);
    if (!await_input(descriptor) && !holds_lock())
        abandon_from_call();
}

void note_locality(const struct call *call, struct input_entry *entry, int descriptor) {
    entry->is_local = call->run->speculation.keeps_input_logs && is_own(call->run->enclosing, descriptor);
}

static struct input_entry *entry_for(struct call *call, input_undo *undo, int descriptor) {
    struct input_entry *entry = input_entry_in_hand(call, undo, (uintptr_t)descriptor);
    if (entry)
        return entry;
    entry = input_entry_add(call, undo, (uintptr_t)descriptor);
    note_locality(call, entry, descriptor);
    return entry;
}

static void seek_back(const struct input_entry *entry) {
    lseek((int)entry->handle, -entry->amount, SEEK_CUR);
}

static void give_back(const struct input_entry *entry) {
    unread((int)entry->handle, entry->data, entry->bytes);
}

/* Reads with recv if there are flags. */
static ssize_t read_rest(int descriptor, void *data, size_t size, int flags) {
    return flags ? recv(descriptor, data, size, flags) : read(descriptor, data, size);
}

/* What was given back comes first, and with it what has arrived since. */
static ssize_t read_unread_first(int descriptor, char *data, size_t size, int flags) {
    size_t taken = take_unread(descriptor, data, size, flags & MSG_PEEK);
    if (!taken)
        return read_rest(descriptor, data, size, flags);
    int saved_errno = errno;
    bool reads_on = taken < size && (flags & MSG_WAITALL || is_ready(descriptor, 0));
    ssize_t count = reads_on ? read_rest(descriptor, data + taken, size - taken, flags) : 0;
    errno = saved_errno;
    return (ssize_t)taken + MAX(count, 0);
}

static ssize_t read_logged(struct call *call, int descriptor, char *data, size_t size, int flags) {
    abandon_if_insistent();
    if (size && !(flags & MSG_DONTWAIT) && !unread_bytes(descriptor) && !await_input(descriptor))
        return 0;
    ssize_t count = read_unread_first(descriptor, data, size, flags & ~MSG_WAITALL);
    if (count <= 0 || flags & MSG_PEEK)
        return count;
    entry_for(call, give_back, descriptor);
    input_entry_append(call, data, (size_t)count);
    return count;
}

/* Bytes that are given back to a pipe are there only for the calls that have hooks. */
static bool may_bypass_hooks(void) {
    static const char *const names[] = {"fork",        "vfork",  "exec",   "system",  "popen",
                                        "posix_spawn", "epoll_", "splice", "sendfile"};
    static atomic_int answer; /* 0 until it is known */
    for (size_t i = 0; !answer && i <= sizeof names / sizeof *names; i++)
        answer = i == sizeof names / sizeof *names ? -1 : program_imports(names[i]);
    return answer > 0;
}

static ssize_t receive(int descriptor, char *data, size_t size, int flags) {
    struct call *call = reading_call(descriptor);
    enum file_kind kind = call ? kind_of(call, descriptor) : FILE_OF_MESSAGES;
    if (call)
        save_watched_buffer(data, size);
    if (call && kind == FILE_OF_MESSAGES)
        before_taking(descriptor, "read");
    if (kind == FILE_OF_MESSAGES)
        return read_unread_first(descriptor, data, size, flags);
    if (kind == FILE_OF_BYTES && may_bypass_hooks())
        before_irreversible("read");
    if (kind == FILE_SEEKABLE) {
        ssize_t count = read_rest(descriptor, data, size, flags);
        if (count > 0)
            entry_for(call, seek_back, descriptor)->amount += count;
        return count;
    }
    bool wants_all = (flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL;
    ssize_t count, done = 0;
    do {
        count = read_logged(call, descriptor, data + done, size - (size_t)done, flags);
        done += MAX(count, 0);
    } while (wants_all && count > 0 && (size_t)done < size);
    return done ? done : count;
}

static ssize_t hook_read(int descriptor, void *data, size_t size) {
    return receive(descriptor, data, size, 0);
}

static ssize_t hook_read_chk(int descriptor, void *data, size_t size, size_t capacity) {
    if (size > capacity)
        __chk_fail();
    return receive(descriptor, data, size, 0);
}

static ssize_t hook_recv(int descriptor, void *data, size_t size, int flags) {
    if (!reading_call(descriptor) && !unread_bytes(descriptor))
        return recv(descriptor, data, size, flags);
    return receive(descriptor, data, size, flags);
}

static ssize_t hook_recv_chk(int descriptor, void *data, size_t size, size_t capacity, int flags) {
    if (size > capacity)
        __chk_fail();
    return hook_recv(descriptor, data, size, flags);
}

/* Fills the pieces one by one, for as long as that does not block. */
static ssize_t hook_readv(int descriptor, const struct iovec *pieces, int count) {
    struct call *call = reading_call(descriptor);
    if (!unread_bytes(descriptor) && (!call || kind_of(call, descriptor) == FILE_OF_MESSAGES)) {
        before_taking(descriptor, "readv");
        return readv(descriptor, pieces, count);
    }
    ssize_t done = 0;
    for (int i = 0; i < count && (!done || unread_bytes(descriptor) || is_ready(descriptor, 0)); i++) {
        ssize_t got = receive(descriptor, pieces[i].iov_base, pieces[i].iov_len, 0);
        if (got < 0)
            return done ? done : got;
        done += got;
        if ((size_t)got < pieces[i].iov_len)
            break;
    }
    return done;
}

static off_t hook_lseek(int descriptor, off_t offset, int origin) {
    struct call *call = reading_call(descriptor);
    if (!call || kind_of(call, descriptor) != FILE_SEEKABLE)
        return lseek(descriptor, offset, origin);
    off_t before = lseek(descriptor, 0, SEEK_CUR), after = lseek(descriptor, offset, origin);
    if (before >= 0 && after >= 0)
        entry_for(call, seek_back, descriptor)->amount += after - before;
    return after;
}

/* Waiting for several descriptors */

/* Of a wait for `milliseconds`, or for ever if that is negative, how much to do before the next look at the turn. */
static int next_slice(int milliseconds, int last_slice) {
    if (milliseconds == 0 || !logging_call() || is_in_driver() || holds_lock())
        return milliseconds;
    enum turn turn = wait_for_turn(NULL, 0);
    if (turn == TURN_NEVER_COMES)
        abandon_from_call();
    int slice = MIN(MAX(2 * last_slice, FIRST_POLL_MILLISECONDS), LAST_POLL_MILLISECONDS);
    return turn == TURN_HAS_COME || (milliseconds > 0 && milliseconds < slice) ? milliseconds : slice;
}

/* Sets `count` to `call`, which waits for `slice` milliseconds, until it has found something or the time is up. */
#define WAIT_IN_SLICES(count, milliseconds, call)                                                                      \
    for (int slice = 0, left = milliseconds;; left -= left > 0 ? slice : 0) {                                          \
        slice = next_slice(left, slice);                                                                               \
        count = call;                                                                                                  \
        if (count || slice == left)                                                                                    \
            break;                                                                                                     \
    }

static bool has_unread(const struct pollfd *watched) {
    return watched->events & POLLIN && unread_bytes(watched->fd);
}

static int hook_poll(struct pollfd *watched, nfds_t size, int milliseconds) {
    bool is_due = false;
    for (nfds_t i = 0; i < size && unread_descriptors; i++)
        is_due |= has_unread(&watched[i]);
    int count;
    WAIT_IN_SLICES(count, is_due ? 0 : milliseconds, poll(watched, size, slice))
    for (nfds_t i = 0; i < size && is_due && count >= 0; i++) {
        count += has_unread(&watched[i]) && !watched[i].revents;
        watched[i].revents |= has_unread(&watched[i]) ? POLLIN : 0;
    }
    return count;
}

static int hook_epoll_wait(int instance, struct epoll_event *events, int most, int milliseconds) {
    int count;
    WAIT_IN_SLICES(count, milliseconds, epoll_wait(instance, events, most, slice))
    return count;
}

enum { SETS = 3 };

/* Leaves the sets as they are unless it finds something. */
static int try_select(int end, fd_set *const sets[SETS], int milliseconds) {
    fd_set copies[SETS];
    for (int i = 0; i < SETS; i++)
        copies[i] = sets[i] ? *sets[i] : (fd_set){0};
    return select(end, &copies[0], &copies[1], &copies[2], &(struct timeval){.tv_usec = 1000 * milliseconds});
}

static int select_unread(int end, fd_set *const sets[SETS]) {
    fd_set wanted = *sets[0];
    int count = select(end, sets[0], sets[1], sets[2], &(struct timeval){0});
    for (int descriptor = 0; descriptor < end && count >= 0; descriptor++) {
        if (!FD_ISSET(descriptor, &wanted) || FD_ISSET(descriptor, sets[0]) || !unread_bytes(descriptor))
            continue;
        FD_SET(descriptor, sets[0]);
        count++;
    }
    return count;
}

static int hook_select(int end, fd_set *readable, fd_set *writable, fd_set *failed, struct timeval *time) {
    fd_set *const sets[SETS] = {readable, writable, failed};
    for (int descriptor = 0; readable && unread_descriptors && descriptor < end && end <= FD_SETSIZE; descriptor++)
        if (FD_ISSET(descriptor, readable) && unread_bytes(descriptor))
            return select_unread(end, sets);
    for (int slice = 0; end <= FD_SETSIZE && (!time || time->tv_sec > 0);) {
        slice = next_slice(-1, slice);
        if (slice < 0 || try_select(end, sets, slice) != 0)
            break;
        if (time)
            timersub(time, &(struct timeval){.tv_usec = 1000 * slice}, time);
    }
    return select(end, readable, writable, failed, time);
}

// clang-format off
#define READING(X)                                                                                                     \
    X(read, hook_read) X(__read_chk, hook_read_chk) X(recv, hook_recv) X(__recv_chk, hook_recv_chk)                    \
    X(readv, hook_readv) X(lseek, hook_lseek) X(lseek64, hook_lseek) X(poll, hook_poll) X(select, hook_select)         \
    X(epoll_wait, hook_epoll_wait)
// clang-format on
DEFINE_HOOKS(descriptor_input_hooks, READING)

/* Folders */

static void seek_folder_back(const struct input_entry *entry) {
    seekdir((DIR *)entry->handle, entry->amount);
}

static void before_listing(long handle) {
    DIR *folder = (DIR *)handle;
    struct call *call = logging_call() ? reading_call(dirfd(folder)) : NULL;
    if (!call || input_entry_in_hand(call, seek_folder_back, (uintptr_t)folder))
        return;
    struct input_entry *entry = input_entry_add(call, seek_folder_back, (uintptr_t)folder);
    entry->amount = telldir(folder);
    note_locality(call, entry, dirfd(folder));
}

#define LISTS(X, name) X(name, before_listing(a))
#define TAKES(X, name) X(name, before_taking((int)a, #name))
// clang-format off
#define OTHERS(X)                                                                                                      \
    LISTS(X, readdir) LISTS(X, readdir64) LISTS(X, readdir_r) LISTS(X, readdir64_r) LISTS(X, rewinddir)                \
    LISTS(X, seekdir) TAKES(X, recvfrom) TAKES(X, __recvfrom_chk) TAKES(X, recvmsg) TAKES(X, recvmmsg)                 \
    TAKES(X, eventfd_read) TAKES(X, mq_receive) TAKES(X, mq_timedreceive) TAKES(X, getdents64)
// clang-format on
DEFINE_GUARDS(descriptor_input_guards, OTHERS)
