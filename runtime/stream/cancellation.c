#include "stream/cancellation.h"

#include "core/pool.h"
#include "core/wait.h"
#include "stream/exits.h"

/* At the same distance from every thread's descriptor, which is how one thread finds another's. */
static _Thread_local struct cancellation own __attribute__((tls_model("initial-exec")));

/* Guards all lists of helpers. */
static light_lock lock;

/* Known once any thread has been cancelled. */
static int (*libc_cancel)(pthread_t);

struct cancellation *cancellation_for_run(struct cancellation *enclosing) {
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &state); /* only a load, if it is enabled */
    if (state == PTHREAD_CANCEL_ENABLE)
        return is_own_thread() ? enclosing : &own;
    pthread_setcancelstate(state, NULL);
    return NULL;
}

void join_cancellation(struct cancellation *cancellation, struct cancellable_helper *self) {
    if (!cancellation)
        return;
    self->thread = pthread_self();
    lock_acquire(&lock);
    LIST_INSERT_HEAD(&cancellation->helpers, self, link);
    if (cancellation->is_requested)
        libc_cancel(self->thread);
    lock_release(&lock);
}

void leave_cancellation(struct cancellation *cancellation, struct cancellable_helper *self) {
    bool is_spent = own.is_requested || thread_exits_caught;
    if (cancellation) {
        lock_acquire(&lock);
        LIST_REMOVE(self, link);
        is_spent |= cancellation->is_requested;
        lock_release(&lock);
    }
    if (is_spent)
        pool_replace_self();
}

/* The lock must not be lost to an asynchronous cancellation of the thread that holds it. */
int cancel_with_helpers(pthread_t thread, int (*cancel)(pthread_t)) {
    struct cancellation *target = (void *)((uintptr_t)&own - (uintptr_t)pthread_self() + (uintptr_t)thread);
    int type;
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &type);
    lock_acquire(&lock);
    libc_cancel = cancel;
    target->is_requested = true;
    for (struct cancellable_helper *helper = LIST_FIRST(&target->helpers); helper; helper = LIST_NEXT(helper, link))
        cancel(helper->thread);
    int failure = cancel(thread);
    lock_release(&lock);
    pthread_setcanceltype(type, NULL);
    return failure;
}

void await_canceller(void) {
    lock_acquire(&lock);
    lock_release(&lock);
}

static void forget_helpers_in_child(void) {
    lock = 0;
    LIST_INIT(&own.helpers);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_helpers_in_child);
}
