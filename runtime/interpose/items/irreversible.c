/* What cannot be undone waits until its item is certain. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/output.h"
#include "interpose/items/paths.h"

static void wait_always(const char *reason) {
    if (!is_in_item())
        return;
    before_irreversible(reason);
    if (is_in_serial_part(current_call)) /* a child of a replicated stage prints nothing, or has waited */
        await_all_output();
}

static void wait_to_end(const char *reason) {
    if (!is_in_item())
        return;
    await_all_output();
    before_process_ends(reason);
}

void before_writing(int descriptor, const char *reason) {
    if (!is_in_item())
        return;
    for (struct call *call; (call = speculative_call()) && !is_private(call, descriptor);)
        if (!await_certainty(call, reason))
            break;
    if (!is_own(current_call, descriptor))
        await_all_output();
}

#define WAITS(X, name, result, wait)                                                                                   \
    X(name, {                                                                                                          \
        MAY_BE_SKIPPED(result);                                                                                        \
        wait;                                                                                                          \
    })
#define ALWAYS(X, name) WAITS(X, name, -1, wait_always(#name))
#define ENDS(X, name) X(name, wait_to_end(#name))
#define WRITES(X, name) WAITS(X, name, -1, before_writing((int)a, #name))
#define WRITES_BYTES(X, name) WAITS(X, name, c, before_writing((int)a, #name))
#define COPIES(X, name) WAITS(X, name, -1, before_writing((int)c, #name))
#define CHANGES(X, name) WAITS(X, name, 0, await_unless_created(AT_FDCWD, (const char *)a, #name))
#define CHANGES_AT(X, name) WAITS(X, name, 0, await_unless_created((int)a, (const char *)b, #name))

/* A lock on a file waits too, since its holder could not wait afterwards. */
// clang-format off
#define IRREVERSIBLE(X)                                                                                                \
    WRITES_BYTES(X, write) WRITES_BYTES(X, pwrite) WRITES_BYTES(X, pwrite64) WRITES_BYTES(X, send)                     \
    WRITES_BYTES(X, sendto) WRITES(X, writev) WRITES(X, pwritev) WRITES(X, pwritev64) WRITES(X, pwritev2)              \
    WRITES(X, pwritev64v2) WRITES(X, sendmsg)                                                                          \
    WRITES(X, sendmmsg) WRITES(X, sendfile) WRITES(X, sendfile64) WRITES(X, vmsplice) WRITES(X, vdprintf)              \
    WRITES(X, __vdprintf_chk) WRITES(X, eventfd_write) WRITES(X, mq_send) WRITES(X, mq_timedsend) WRITES(X, shutdown)  \
    WRITES(X, ftruncate) WRITES(X, ftruncate64) WRITES(X, fallocate) WRITES(X, fallocate64)                            \
    WRITES(X, posix_fallocate) WRITES(X, posix_fallocate64) WRITES(X, fchmod) WRITES(X, fchown) WRITES(X, futimens)    \
    WRITES(X, futimes) WRITES(X, fsetxattr) WRITES(X, fremovexattr) WRITES(X, tcsetattr) WRITES(X, fsync)              \
    WRITES(X, fdatasync) COPIES(X, splice) COPIES(X, copy_file_range)                                                  \
    CHANGES(X, truncate) CHANGES(X, truncate64) CHANGES(X, chmod) CHANGES(X, lchmod) CHANGES(X, chown)                 \
    CHANGES(X, lchown) CHANGES(X, utime) CHANGES(X, utimes) CHANGES(X, lutimes) CHANGES(X, setxattr)                   \
    CHANGES(X, lsetxattr) CHANGES(X, removexattr) CHANGES(X, lremovexattr) CHANGES_AT(X, fchmodat)                     \
    CHANGES_AT(X, fchownat) CHANGES_AT(X, utimensat) CHANGES_AT(X, futimesat)                                          \
    ALWAYS(X, system) ALWAYS(X, fork) ALWAYS(X, forkpty) ALWAYS(X, daemon) ALWAYS(X, posix_spawn)                      \
    ALWAYS(X, posix_spawnp) ALWAYS(X, wait) ALWAYS(X, wait3) ALWAYS(X, wait4) ALWAYS(X, waitid) ALWAYS(X, waitpid)     \
    ALWAYS(X, kill) ALWAYS(X, killpg) ALWAYS(X, raise) ALWAYS(X, sigqueue) ALWAYS(X, alarm) ALWAYS(X, setitimer)       \
    ALWAYS(X, chdir) ALWAYS(X, fchdir) ALWAYS(X, chroot) ALWAYS(X, umask) ALWAYS(X, setenv) ALWAYS(X, unsetenv)        \
    ALWAYS(X, putenv) ALWAYS(X, clearenv) ALWAYS(X, flock) ALWAYS(X, lockf) ALWAYS(X, lockf64) ALWAYS(X, msgsnd)       \
    ALWAYS(X, shm_unlink) ALWAYS(X, sem_unlink) ALWAYS(X, mq_unlink) ALWAYS(X, vsyslog) ALWAYS(X, __vsyslog_chk)       \
    ALWAYS(X, aio_write) ALWAYS(X, mount) ALWAYS(X, umount) ALWAYS(X, umount2) ALWAYS(X, tee)                          \
    ENDS(X, _exit) ENDS(X, _Exit) ALWAYS(X, execv) ALWAYS(X, execve) ALWAYS(X, execvp) ALWAYS(X, execvpe)
// clang-format on
DEFINE_GUARDS(irreversible_guards, IRREVERSIBLE)

/* vfork returns twice on one stack, so no function can stand in front of it. */
static pid_t hook_vfork(void) {
    MAY_BE_SKIPPED(-1);
    wait_always("vfork");
    return fork();
}

static int hook_dprintf(int descriptor, const char *format, ...) {
    MAY_BE_SKIPPED(-1);
    before_writing(descriptor, "dprintf");
    RETURN_WITH_ARGUMENTS(format, vdprintf(descriptor, format, arguments));
}

int __vdprintf_chk(int descriptor, int level, const char *format, va_list arguments);

static int hook_dprintf_chk(int descriptor, int level, const char *format, ...) {
    MAY_BE_SKIPPED(-1);
    before_writing(descriptor, "dprintf");
    RETURN_WITH_ARGUMENTS(format, __vdprintf_chk(descriptor, level, format, arguments));
}

static int hook_syslog(int priority, const char *format, ...) {
    MAY_BE_SKIPPED(-1);
    wait_always("syslog");
    RETURN_WITH_ARGUMENTS(format, (vsyslog(priority, format, arguments), 0));
}

static int hook_syslog_chk(int priority, int level, const char *format, ...) {
    (void)level;
    MAY_BE_SKIPPED(-1);
    wait_always("syslog");
    RETURN_WITH_ARGUMENTS(format, (vsyslog(priority, format, arguments), 0));
}

// clang-format off
#define OTHERS(X)                                                                                                      \
    X(vfork, hook_vfork) X(dprintf, hook_dprintf) X(__dprintf_chk, hook_dprintf_chk) X(syslog, hook_syslog)            \
    X(__syslog_chk, hook_syslog_chk)
// clang-format on
DEFINE_HOOKS(process_hooks, OTHERS)

/* An item that is not needed may come to these by the way in which it is abandoned. */
#define TERMINATES(X, name) X(name, if (is_being_abandoned()) abandon_item())
#define TERMINATING(X)                                                                                                 \
    TERMINATES(X, _ZSt9terminatev) TERMINATES(X, __cxa_call_terminate) TERMINATES(X, __cxa_call_unexpected)
DEFINE_GUARDS(terminating_guards, TERMINATING)
