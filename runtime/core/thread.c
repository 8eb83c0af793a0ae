#include "core/thread.h"

#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "core/address-space.h"
#include "core/signal-mask.h"
#include "core/sizes.h"
#include "core/loader.h"

/* What a thread gets when the main thread's stack has no limit. */
#define UNLIMITED_STACK_BYTES ((size_t)256 << 20)

/* The address space that malloc reserves for each thread's arena, and the most arenas that a limit on it is applied to. */
#define ARENA_BYTES ((size_t)64 << 20)
enum { MOST_ARENAS = 64 };

/* So many threads may start under any limit on address space. */
enum { LEAST_THREADS = 2 };

struct start {
    void (*run)(void *argument);
    void *argument;
    struct signal_state signals;
};

static atomic_uint thread_count;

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

static void forget_threads_in_child(void) {
    thread_count = 0;
}

__attribute__((constructor)) static void prepare_threads(void) {
    each_loaded_object(count_thread_variables, NULL);
    pthread_atfork(NULL, NULL, forget_threads_in_child);
}

static size_t stack_bytes(void) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    size_t share = address_space_limit() / ADDRESS_SPACE_DIVISOR / (2 * LEAST_THREADS);
    size_t otherwise = share ? smaller(share, UNLIMITED_STACK_BYTES) : UNLIMITED_STACK_BYTES;
    return (is_limited ? limit.rlim_cur : otherwise) + thread_variable_bytes;
}

bool make_room_for_thread(void) {
    size_t share = address_space_limit() / ADDRESS_SPACE_DIVISOR;
    if (share && share / ARENA_BYTES < MOST_ARENAS && !getenv("MALLOC_ARENA_MAX"))
        mallopt(M_ARENA_MAX, 1 + (int)(share / ARENA_BYTES));
    return !share || thread_count < LEAST_THREADS || thread_count < share / stack_bytes();
}

static void *begin(void *argument) {
    struct start start = *(struct start *)argument;
    free(argument);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    adopt_signal_state(start.signals);
    start.run(start.argument);
    thread_count--;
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
    *start = (struct start){.run = run, .argument = argument, .signals = program_signal_state()};
    /* A thread starts with its creator's mask. */
    signal_bits mask = change_real_mask(SIG_SETMASK, asynchronous_signals());
    bool started = create_detached(start);
    change_real_mask(SIG_SETMASK, mask);
    thread_count += started;
    if (!started)
        free(start);
    return started;
}

unsigned own_threads(void) {
    return thread_count;
}
