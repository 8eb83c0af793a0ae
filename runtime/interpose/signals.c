/* Signals and children on libspar's threads, whose real mask is not the program's; see core/signal-mask.h. */
#undef _FORTIFY_SOURCE
#include <alloca.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wordexp.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(sigprocmask) X(pthread_sigmask) X(raise) X(pthread_kill) X(kill) X(posix_spawn) X(posix_spawnp) X(system)        \
    X(popen) X(wordexp) X(execve) X(execv) X(execvp) X(execvpe) X(fexecve) X(execl) X(execlp) X(execle)
// clang-format on
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(FUNCTIONS)

/* A sanitizer calls these two before it has started. */
__attribute__((no_sanitize("address", "thread"))) int sigprocmask(int how, const sigset_t *signals, sigset_t *old) {
    return spar_hooks.change_program_mask(how, signals, old) ? 0 : NEXT(sigprocmask)(how, signals, old);
}

__attribute__((no_sanitize("address", "thread"))) int pthread_sigmask(int how, const sigset_t *signals, sigset_t *old) {
    return spar_hooks.change_program_mask(how, signals, old) ? 0 : NEXT(pthread_sigmask)(how, signals, old);
}

#define RETURN_UNDER_PROGRAM_MASK(call)                                                                                \
    spar_hooks.apply_program_mask();                                                                                   \
    __typeof__(call) result = call;                                                                                    \
    spar_hooks.restore_own_mask();                                                                                     \
    return result

static bool needs_program_mask(int number) {
    return spar_hooks.is_own_thread() && number > 0 && number < NSIG;
}

static int raise_on_own_thread(int number) {
    RETURN_UNDER_PROGRAM_MASK((int)syscall(SYS_tgkill, getpid(), spar_hooks.thread_for_raise(number), number));
}

int raise(int number) {
    return needs_program_mask(number) ? raise_on_own_thread(number) : NEXT(raise)(number);
}

int pthread_kill(pthread_t thread, int number) {
    if (!needs_program_mask(number) || !pthread_equal(thread, pthread_self()))
        return NEXT(pthread_kill)(thread, number);
    return raise_on_own_thread(number) == 0 ? 0 : errno;
}

static bool is_blocked(int number) {
    sigset_t mask;
    return sigprocmask(SIG_BLOCK, NULL, &mask) == 0 && sigismember(&mask, number);
}

/* A process that signals itself has run its handler when kill returns. */
int kill(pid_t process, int number) {
    if (needs_program_mask(number) && process == getpid() && !is_blocked(number))
        return raise_on_own_thread(number);
    return NEXT(kill)(process, number);
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    spar_hooks.order_child();
    RETURN_UNDER_PROGRAM_MASK(NEXT(posix_spawn)(child, path, actions, attributes, arguments, environment));
}

int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
    spar_hooks.order_child();
    RETURN_UNDER_PROGRAM_MASK(NEXT(posix_spawnp)(child, name, actions, attributes, arguments, environment));
}

int system(const char *command) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(system)(command));
}

FILE *popen(const char *command, const char *mode) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(popen)(command, mode));
}

int wordexp(const char *words, wordexp_t *expanded, int flags) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(wordexp)(words, expanded, flags));
}

/* These are for a child of vfork, which runs no fork handler, and for an item that replaces the process. */

int execve(const char *path, char *const arguments[], char *const environment[]) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(execve)(path, arguments, environment));
}

int execv(const char *path, char *const arguments[]) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(execv)(path, arguments));
}

int execvp(const char *name, char *const arguments[]) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(execvp)(name, arguments));
}

int execvpe(const char *name, char *const arguments[], char *const environment[]) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(execvpe)(name, arguments, environment));
}

int fexecve(int descriptor, char *const arguments[], char *const environment[]) {
    RETURN_UNDER_PROGRAM_MASK(NEXT(fexecve)(descriptor, arguments, environment));
}

/* Calls `execute` with the arguments up to the null pointer as an array.  An environment may follow that. */
static int execute_list(__typeof__(&execve) execute, const char *file, const char *first, va_list rest,
                        bool has_environment) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    while (va_arg(counted, char *))
        count++;
    va_end(counted);
    char *arguments[count + 1];
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    return execute(file, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_LIST_FORM(function, execute, has_environment)                                                           \
    int function(const char *file, const char *first, ...) {                                                           \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        int result = execute_list(execute, file, first, rest, has_environment);                                        \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }

DEFINE_LIST_FORM(execl, execve, false)
DEFINE_LIST_FORM(execlp, execvpe, false)
DEFINE_LIST_FORM(execle, execve, true)
