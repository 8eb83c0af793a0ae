/* An invitation is handed straight to one idle thread, which spins briefly and then sleeps on its own word.
   The most recently idle thread is invited first, since it is the likeliest to be awake; an invitation for later
   goes to the other end of the list. */
#undef _FORTIFY_SOURCE /* it renames _longjmp to a function that ThreadSanitizer does not follow */
#include "core/pool.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "core/fault-handlers.h"
#include "core/sanitizer.h"
#include "core/thread.h"
#include "core/wait.h"
#include "spar/limits.h"

/* Set in a job's `helpers` while its owner sleeps on that word. */
#define OWNER_WAITS 0x80000000u

/* Once no thread that has used the pool is left, its idle threads end after this long. */
enum { LINGER_NANOSECONDS = 50000000 };

/* A thread that dozes has set a timer. */
enum { AWAKE, DOZING, ASLEEP };

struct pool_thread {
    _Alignas(CACHE_LINE) _Atomic(struct job *) invitation;
    _Atomic int64_t not_before; /* of the latest invitation; 0 if that was for now */
    atomic_uint state;
    unsigned gang_index;          /* 0 unless it is in a gang */
    _Alignas(CACHE_LINE) struct { /* TAILQ_ENTRY, off the line that the thread spins on */
        struct pool_thread *tqe_next, **tqe_prev;
    } idle_link;
};

/* The calling thread, while it helps a job and is not yet on the idle list. */
static _Thread_local struct pool_thread *busy_self;

_Thread_local struct call *current_call;

/* A helper's work in a gang that serves a stream's item. */
struct share {
    struct call *served_call;
    jmp_buf abandoned;
};

static _Thread_local struct share *own_share __attribute__((tls_model("initial-exec")));

/* The innermost job of this thread's whose gang serves a stream's item. */
static _Thread_local struct job *own_gang;

static _Thread_local bool is_spent, has_had_job;
static pthread_key_t user_key;

static struct {
    light_lock lock; /* guards all but the atomic members, which it guards against writes */
    TAILQ_HEAD(idle_list, pool_thread) idle;
    atomic_uint idle_count;
    atomic_uint size;
    atomic_bool refused;
    atomic_uint users;                              /* the program's threads that have had a job, and still run */
    struct pool_thread *threads[SPAR_MOST_WORKERS]; /* past `size`: null, or of a thread that has ended */
} pool = {.idle = TAILQ_HEAD_INITIALIZER(pool.idle)};

/* The caller holds the lock. */
static void push_idle(struct pool_thread *thread) {
    if (thread->not_before)
        TAILQ_INSERT_TAIL(&pool.idle, thread, idle_link);
    else
        TAILQ_INSERT_HEAD(&pool.idle, thread, idle_link);
    atomic_store_explicit(&pool.idle_count, pool.idle_count + 1, memory_order_relaxed);
}

/* Sleeps until the time of an invitation for later.  False if that is not in the future. */
static bool doze(struct pool_thread *self) {
    int64_t time = self->not_before, left = time ? time - now_nanoseconds() : 0;
    if (left <= 0)
        return false;
    self->state = DOZING;
    if (self->not_before == time)
        sleep_while_equal(&self->state, DOZING, left);
    self->state = AWAKE;
    return true;
}

/* A process ends with its last thread, which must not be an idle one of ours.  False if this one is not idle. */
static bool leave_pool(struct pool_thread *self) {
    lock_acquire(&pool.lock);
    struct pool_thread *idle = TAILQ_FIRST(&pool.idle);
    while (idle && idle != self)
        idle = TAILQ_NEXT(idle, idle_link);
    if (idle) {
        TAILQ_REMOVE(&pool.idle, self, idle_link);
        pool.idle_count--;
        unsigned index = 0;
        while (pool.threads[index] != self)
            index++;
        pool.threads[index] = pool.threads[--pool.size];
        pool.threads[pool.size] = self;
    }
    lock_release(&pool.lock);
    return idle;
}

/* Spins for `*spin` nanoseconds before it sleeps, and for longer next time if that would have saved the sleep.  Null if
   the thread has left the pool. */
static struct job *await_invitation(struct pool_thread *self, int64_t *spin) {
    for (int64_t start = now_nanoseconds();;) {
        bool is_invited = self->invitation;
        if (doze(self))
            continue;
        struct job *job = is_invited ? atomic_exchange(&self->invitation, NULL) : NULL;
        if (job)
            return job;
        if (keep_spinning(start, *spin))
            continue;
        self->state = ASLEEP;
        bool lingers = !pool.users;
        if (!self->invitation)
            sleep_while_equal(&self->state, ASLEEP, lingers ? LINGER_NANOSECONDS : FOREVER);
        self->state = AWAKE;
        int64_t now = now_nanoseconds();
        if (lingers && !pool.users && now - start >= LINGER_NANOSECONDS && leave_pool(self))
            return NULL;
        *spin = now - start < LONG_SPIN_NANOSECONDS ? LONG_SPIN_NANOSECONDS : SPIN_NANOSECONDS;
        start = now;
    }
}

static void help_item(struct job *job) {
    struct share share;
    share.served_call = job->served_call;
    own_share = &share;
    if (!_setjmp(share.abandoned))
        job->help(job);
    own_share = NULL;
}

struct call *pool_served_call(void) {
    return own_share ? own_share->served_call : NULL;
}

void pool_abandon_share(void) {
    pool_abandon_gangs_below(own_share);
    _longjmp(own_share->abandoned, 1);
}

void pool_abandon_gangs_below(const void *frame) {
    while (own_gang && (uintptr_t)own_gang < (uintptr_t)frame)
        pool_disband(own_gang, own_gang->gang, own_gang->gang_size);
}

static void serve(void *argument) {
    struct pool_thread *self = argument;
    for (int64_t spin = SPIN_NANOSECONDS;;) {
        struct job *job = await_invitation(self, &spin);
        if (!job)
            return;
        atomic_store_explicit(&self->not_before, 0, memory_order_relaxed);
        announce_acquire(&self->invitation);
        act_as_caller(&job->caller);
        int inherited = fetestexcept(FE_ALL_EXCEPT);
        bool is_in_gang = self->gang_index != 0;
        busy_self = self;
        provide_signal_stack();
        if (is_in_gang && job->served_call)
            help_item(job);
        else
            job->help(job);
        stop_acting_as_caller();
        int raised = fetestexcept(FE_ALL_EXCEPT) & ~inherited;
        if (raised)
            job->raised |= (unsigned)raised;

        /* Idle before the owner learns that we have left, so that its next job finds us. */
        if (!is_in_gang)
            lock_acquire(&pool.lock);
        if (!is_in_gang && busy_self)
            push_idle(self);
        announce_release(&job->helpers);
        unsigned before = job->helpers--;
        if (!is_in_gang)
            lock_release(&pool.lock);
        if (before & OWNER_WAITS)
            wake_sleepers(&job->helpers); /* the job may be gone, but a wake reads nothing */
        if (is_spent && start_thread(serve, self))
            return;
    }
}

void pool_replace_self(void) {
    is_spent = true;
}

struct pool_thread *pool_self(void) {
    return busy_self;
}

unsigned pool_gang_index(void) {
    return busy_self->gang_index;
}

void pool_become_idle(void) {
    assert(busy_self);
    lock_acquire(&pool.lock);
    push_idle(busy_self);
    lock_release(&pool.lock);
    busy_self = NULL;
}

/* The caller holds the lock. */
static bool grow(void) {
    assert(lock_is_held(&pool.lock));
    assert(pool.size < SPAR_MOST_WORKERS);
    int saved_errno = errno;
    struct pool_thread *thread = pool.threads[pool.size];
    if (!thread)
        thread = pool.threads[pool.size] = aligned_alloc(CACHE_LINE, sizeof *thread);
    if (thread)
        *thread = (struct pool_thread){0};
    if (thread && make_room_for_thread() && start_thread(serve, thread)) {
        pool.size++;
        push_idle(thread);
    } else {
        pool.refused = true;
    }
    errno = saved_errno;
    return !pool.refused;
}

static void forget_threads_in_child(void) {
    pool.lock = 0;
    TAILQ_INIT(&pool.idle);
    pool.idle_count = pool.size = 0;
    pool.refused = false;
    own_share = NULL;
    own_gang = NULL;
    pool.users = pthread_getspecific(user_key) != NULL;
}

static void end_user(void *unused) {
    (void)unused;
    has_had_job = false;
    if (--pool.users)
        return;
    lock_acquire(&pool.lock);
    for (unsigned i = 0; i < pool.size; i++)
        pool_wake(pool.threads[i]);
    lock_release(&pool.lock);
}

__attribute__((constructor)) static void watch_forks_and_users(void) {
    pthread_key_create(&user_key, end_user);
    pthread_atfork(NULL, NULL, forget_threads_in_child);
}

void pool_prepare(struct job *job, void (*help)(struct job *job)) {
    job->help = help;
    save_caller(&job->caller);
    if (!has_had_job) {
        has_had_job = true;
        if (!is_own_thread() && pthread_setspecific(user_key, &pool) == 0)
            pool.users++;
    }
    atomic_init(&job->helpers, 0);
    atomic_init(&job->raised, 0);
}

static bool may_grow_to(unsigned size) {
    return pool.size < size && pool.size < SPAR_MOST_WORKERS && !pool.refused;
}

/* Returns the thread that was invited, or null. */
static struct pool_thread *invite_one(struct job *job, unsigned helpers, unsigned size, int64_t not_before) {
    if (!pool.idle_count && !may_grow_to(size))
        return NULL;
    struct pool_thread *thread = NULL;
    lock_acquire(&pool.lock);
    if ((job->helpers & ~OWNER_WAITS) < helpers && (pool.idle_count || (may_grow_to(size) && grow()))) {
        thread = not_before ? TAILQ_LAST(&pool.idle, idle_list) : TAILQ_FIRST(&pool.idle);
        TAILQ_REMOVE(&pool.idle, thread, idle_link);
        atomic_store_explicit(&pool.idle_count, pool.idle_count - 1, memory_order_relaxed);
        job->helpers++;
        thread->gang_index = 0;
        atomic_store_explicit(&thread->not_before, not_before, memory_order_relaxed);
        announce_release(&thread->invitation);
        thread->invitation = job;
    }
    lock_release(&pool.lock);
    return thread;
}

struct pool_thread *pool_enlist(struct job *job, unsigned size) {
    return pool_enlist_later(job, size, 0);
}

struct pool_thread *pool_enlist_later(struct job *job, unsigned size, int64_t time) {
    return invite_one(job, ~OWNER_WAITS, size, time);
}

void pool_hurry(struct pool_thread *thread) {
    thread->not_before = 0;
}

void pool_wake(struct pool_thread *thread) {
    unsigned state = thread->state;
    if (state == AWAKE || (state == DOZING && thread->not_before))
        return;
    if (atomic_exchange(&thread->state, AWAKE) != AWAKE)
        wake_sleepers(&thread->state);
}

unsigned pool_invite(struct job *job, unsigned helpers) {
    for (struct pool_thread *thread; (thread = invite_one(job, helpers, helpers, 0));)
        pool_wake(thread);
    return job->helpers & ~OWNER_WAITS;
}

static void withdraw_invitations(struct job *job) {
    lock_acquire(&pool.lock);
    for (unsigned i = 0; i < pool.size && job->helpers; i++) {
        struct pool_thread *thread = pool.threads[i];
        struct job *expected = job;
        if (thread->invitation != job || !atomic_compare_exchange_strong(&thread->invitation, &expected, NULL))
            continue;
        push_idle(thread);
        job->helpers--;
    }
    lock_release(&pool.lock);
}

static void await_helpers(struct job *job) {
    int64_t start = job->helpers ? now_nanoseconds() : 0;
    while (job->helpers && keep_spinning(start, SPIN_NANOSECONDS)) {}
    while (job->helpers) {
        unsigned left = job->helpers |= OWNER_WAITS;
        if (left == OWNER_WAITS)
            break;
        sleep_while_equal(&job->helpers, left, FOREVER);
    }
    atomic_store_explicit(&job->helpers, 0, memory_order_relaxed);
    announce_acquire(&job->helpers);
    if (job->raised)
        feraiseexcept((int)atomic_exchange(&job->raised, 0));
}

void pool_dismiss(struct job *job) {
    if (job->helpers)
        withdraw_invitations(job);
    await_helpers(job);
}

/* The invitations are plain stores, which overlap, and one fence comes before any look at who sleeps. */
unsigned pool_gather(struct job *job, struct pool_thread **gang, unsigned wanted) {
    unsigned size = 0;
    if (wanted == 0 || (!pool.idle_count && !may_grow_to(wanted)))
        return 0;
    lock_acquire(&pool.lock);
    for (; size < wanted && (pool.idle_count || (may_grow_to(wanted) && grow())); size++) {
        gang[size] = TAILQ_FIRST(&pool.idle);
        TAILQ_REMOVE(&pool.idle, gang[size], idle_link);
        atomic_store_explicit(&pool.idle_count, pool.idle_count - 1, memory_order_relaxed);
    }
    lock_release(&pool.lock);
    atomic_store_explicit(&job->helpers, size, memory_order_relaxed);
    job->served_call = current_call ? current_call : pool_served_call();
    if (size && job->served_call) {
        job->outer = own_gang;
        job->gang = gang;
        job->gang_size = size;
        own_gang = job;
    }
    for (unsigned i = 0; i < size; i++)
        __builtin_prefetch(gang[i], 1);
    for (unsigned i = 0; i < size; i++) {
        gang[i]->gang_index = i + 1;
        atomic_store_explicit(&gang[i]->not_before, 0, memory_order_relaxed);
        announce_release(&gang[i]->invitation);
        atomic_store_explicit(&gang[i]->invitation, job, memory_order_release);
    }
#ifndef __SANITIZE_THREAD__ /* which has no fences, and makes every atomic operation one */
    atomic_thread_fence(memory_order_seq_cst);
#endif
    for (unsigned i = 0; i < size; i++)
        pool_wake(gang[i]);
    return size;
}

void pool_disband(struct job *job, struct pool_thread *const *gang, unsigned size) {
    for (unsigned i = 0; i < size && job->helpers; i++) {
        struct job *expected = job;
        if (gang[i]->invitation == job && atomic_compare_exchange_strong(&gang[i]->invitation, &expected, NULL))
            job->helpers--;
    }
    await_helpers(job);
    if (size == 0)
        return;
    if (job->served_call)
        own_gang = job->outer;
    lock_acquire(&pool.lock);
    for (unsigned i = size; i--;)
        TAILQ_INSERT_HEAD(&pool.idle, gang[i], idle_link);
    atomic_store_explicit(&pool.idle_count, pool.idle_count + size, memory_order_relaxed);
    lock_release(&pool.lock);
}
