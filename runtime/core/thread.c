#include "core/thread.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

/* What a thread gets when the main thread's stack has no limit. */
#define UNLIMITED_STACK_BYTES ((size_t)256 << 20)

struct start {
    void (*run)(void *argument);
    void *argument;
    sigset_t program_mask; /* the signals that the program itself had blocked */
};

/* Null on the program's own threads. */
static _Thread_local const struct start *own_start;

/* glibc takes a thread's variables out of its stack, but not the main thread's. */
static size_t thread_variable_bytes;

static int count_thread_variables(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_TLS)
            thread_variable_bytes += segment->p_memsz + segment->p_align;
    return 0;
}

/* A program that a stage forks and executes must still hear SIGTERM. */
static void unblock_signals_in_child(void) {
    if (own_start)
        pthread_sigmask(SIG_SETMASK, &own_start->program_mask, NULL);
    own_start = NULL;
}

__attribute__((constructor)) static void prepare_threads(void) {
    dl_iterate_phdr(count_thread_variables, NULL);
    pthread_atfork(NULL, NULL, unblock_signals_in_child);
}

static size_t stack_bytes(void) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return (is_limited ? limit.rlim_cur : UNLIMITED_STACK_BYTES) + thread_variable_bytes;
}

/* A thread starts with its creator's mask.  Faults and SIGPIPE belong to the thread that causes them. */
static void block_asynchronous_signals(sigset_t *previous) {
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPIPE, SIGXFSZ};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

static void *begin(void *start) {
    own_start = start;
    own_start->run(own_start->argument);
    own_start = NULL;
    free(start);
    return NULL;
}

static bool create_detached(struct start *start) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_t id;
    bool started = pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
                   pthread_attr_setstacksize(&attributes, stack_bytes()) == 0 &&
                   pthread_create(&id, &attributes, begin, start) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

bool start_thread(void (*run)(void *argument), void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    sigset_t mask;
    block_asynchronous_signals(&mask);
    *start =
        (struct start){.run = run, .argument = argument, .program_mask = own_start ? own_start->program_mask : mask};
    bool started = create_detached(start);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (!started)
        free(start);
    return started;
}
