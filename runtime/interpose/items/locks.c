/* What keeps other items out as a lock does.  An earlier item may need it, so its holder does not wait for its turn. */
#include "interpose/items/hooks.h"
#include "spar/abi-cxx.h"
#include "stream/turn.h"

static int counted(int failure, int change) {
    if (current_call && !failure)
        count_lock(current_call, change);
    return failure;
}

/* Each of these takes up to three pointers or integers, and returns 0 if it succeeds. */
#define DEFINE_COUNTER(name, change)                                                                                   \
    extern int libc_##name(long, long, long) __asm__(#name) __attribute__((weak));                                     \
    static int hook_##name(long a, long b, long c) {                                                                   \
        return current_call ? counted(libc_##name(a, b, c), change) : libc_##name(a, b, c);                            \
    }
#define BIND_COUNTER(name, change) BIND(name, hook_##name)

#define LOCKS(X) X(sem_wait, 1) X(sem_trywait, 1) X(sem_timedwait, 1) X(sem_post, -1)
LOCKS(DEFINE_COUNTER)

/* Through this, std::call_once calls a closure, which may hold the item's data. */
extern void __once_proxy(void) __attribute__((weak));

static void await_first_use(void) {
    if (is_in_item() && !wait_for_first_use())
        abandon_item();
}

static void before_once(const int *control, void (*function)(void)) {
    const int GLIBC_IS_DONE = 2;
    if (function == __once_proxy && !(__atomic_load_n(control, __ATOMIC_RELAXED) & GLIBC_IS_DONE))
        spar_item_before_first_use();
}

/* These cannot fail.  Other items wait for the function that is called once. */
#define DEFINE_BRACKET(name)                                                                                           \
    extern int libc_##name(long, long) __asm__(#name) __attribute__((weak));                                           \
    static int hook_##name(long a, long b) {                                                                           \
        before_once((const int *)a, (void (*)(void))b);                                                                \
        counted(0, 1);                                                                                                 \
        int result = libc_##name(a, b);                                                                                \
        counted(0, -1);                                                                                                \
        return result;                                                                                                 \
    }
#define BIND_BRACKET(name) BIND(name, hook_##name)

#define BRACKETS(X) X(pthread_once) X(call_once)
BRACKETS(DEFINE_BRACKET)

/* C++ calls this until a function's static has its value, which the earliest item that comes there must give it. */
#define FIRST_USES(X) X(__cxa_guard_acquire, await_first_use())
FIRST_USES(DEFINE_GUARD)

static const struct binding bindings[] = {LOCKS(BIND_COUNTER) BRACKETS(BIND_BRACKET) FIRST_USES(BIND_GUARD)};
const struct hook_table lock_hooks = {bindings, sizeof bindings / sizeof *bindings};
