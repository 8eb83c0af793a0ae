#include "loop/last-errno.h"

#include <errno.h>
#include <stdatomic.h>

#include "core/fatal.h"

static _Thread_local int kept = ERRNO_NOT_SET;

bool is_errno_watched(const struct spar_loop *loop) {
    return loop->errno_use && loop->errno_use->watcher;
}

bool errno_needs_host(const struct spar_loop *loop) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (!is_errno_watched(loop) || !loop->errno_use->math_function)
        return false;
    if (!atomic_flag_test_and_set(&explained))
        notice(
            "%s:%ld: the loop runs on the host, because %s may set errno and the program tests that; compile it with "
            "-fno-math-errno if the test is not about the loop",
            loop->file, (long)loop->line, loop->errno_use->math_function);
    return true;
}

/* Zero would hide `errno = 0`, but it is what `if (errno)` must find.  Code in another file may do either.  */
static int blank_of(const struct spar_errno_use *use) {
    return !use->is_read_first && (use->is_assigned || use->watcher) ? ERRNO_NOT_SET : 0;
}

void begin_chunk_errno(const struct spar_loop *loop) {
    errno = blank_of(loop->errno_use);
}

int end_chunk_errno(const struct spar_loop *loop) {
    return errno == blank_of(loop->errno_use) ? ERRNO_NOT_SET : errno;
}

void keep_loop_errno(int value) {
    if (value != ERRNO_NOT_SET)
        kept = value;
}

int take_loop_errno(int if_not_set) {
    int value = kept;
    kept = ERRNO_NOT_SET;
    return value == ERRNO_NOT_SET ? if_not_set : value;
}
