#include "loop/device-module.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <spar/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cpus.h"
#include "core/exit-hook.h"
#include "core/fatal.h"
#include "core/modules.h"
#include "core/sanitizer.h"
#include "core/settings.h"
#include "core/thread.h"
#include "core/wait.h"
#include "loop/placement.h"
#include "memory/driver-state.h"
#include "memory/staging.h"
#include "memory/traffic.h"
#include "memory/transfer.h"

#define MODULE_FILE "libspar-opencl.so"

enum {
    /* Programs set up their environment and fork, or print their usage and exit, in their first moments.  */
    HEAD_START_NANOSECONDS = 5000000,
    TURN_NANOSECONDS = 100000 /* lets a thread that waits for the lock have it */
};

/* Held during every call of the driver that is made for no loop.  A driver may fork or exit itself.  */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The latest try at opening a device.  */
static struct {
    char *choice;
    const struct spar_device_ops *module; /* null if it failed */
    struct spar_fault fault;
} opened;

static const struct spar_kernel_ops *kernel_ops;
static atomic_bool is_settled; /* a loop has asked, and `opened` is for good */
static bool is_named, is_forked_child;
static atomic_bool is_ending, is_starting, has_started;
static _Atomic int64_t start_nanoseconds;

static void wait_for_driver(void) {
    pthread_mutex_lock(&lock);
}
static void let_driver_go_on(void) {
    pthread_mutex_unlock(&lock);
}

static void note_fork(void) {
    is_forked_child = true;
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

/* A driver does not survive fork, and must not be holding the C library's locks at one.  */
__attribute__((constructor)) static void watch_forks(void) {
    if (pthread_atfork(wait_for_driver, let_driver_go_on, note_fork) != 0)
        fatal("out of memory");
}

static const struct spar_device_ops *load_module(struct spar_fault *fault) {
    void *library = open_module(MODULE_FILE, RTLD_NOW | RTLD_LOCAL);
    const struct spar_device_ops *found = library ? dlsym(library, SPAR_DEVICE_OPS_SYMBOL) : NULL;
    if (found && found->version == SPAR_ABI_VERSION && (kernel_ops = dlsym(library, SPAR_KERNEL_OPS_SYMBOL)))
        return found;
    /* Without the module, or the OpenCL library that it needs, the machine simply has no device.  */
    fault->no_device = !library;
    const char *why = found ? "it belongs to another version of SPar" : dlerror();
    snprintf(fault->text, sizeof fault->text, "cannot load " MODULE_FILE " (%s); install OpenCL, then SPar again",
             why ? why : "libspar's folder is unknown");
    return NULL;
}

static const char *device_setting(void) {
    const char *choice = setting_text("SPAR_DEVICE");
    return choice ? choice : "auto";
}

static bool asks_for_timing(void) {
    return strcmp(device_setting(), "auto") == 0 && !setting_is_on("SPAR_CHECK");
}

/* The caller holds the lock.  */
static void open_device(void) {
    const char *choice = device_setting();
    int64_t start = now_nanoseconds();
    if (opened.choice && strcmp(opened.choice, choice) == 0)
        return;
    free(opened.choice);
    if (!(opened.choice = strdup(choice)))
        fatal("out of memory");
    opened.fault = (struct spar_fault){.no_device = true};
    opened.module = NULL;
    if (strcmp(choice, "host") == 0)
        return;
    opened.fault.no_device = false;
    const struct spar_device_ops *loaded = load_module(&opened.fault);
    if (loaded && loaded->open(opened.choice, &opened.fault))
        opened.module = loaded;
    start_nanoseconds = now_nanoseconds() - start;
}

static void settle(void) {
    struct thread_state state;
    enter_driver(&state);
    pthread_mutex_lock(&lock);
    if (!is_settled) {
        open_device();
        is_named = strcmp(opened.choice, "auto") != 0 && strcmp(opened.choice, "any") != 0 &&
                   strcmp(opened.choice, "host") != 0;
        if (!opened.module && is_named)
            fatal("SPAR_DEVICE is \"%s\", but %s; it takes auto, any, host, gpu, cpu or part of a device's name",
                  opened.choice, opened.fault.text);
        if (!opened.module && !opened.fault.no_device)
            notice("marked loops run on the host: %s", opened.fault.text);
        if (opened.module && is_observed)
            tally_device(kernel_ops->observe(tally_kernel_time));
        announce_release(&is_settled);
        is_settled = true;
    }
    pthread_mutex_unlock(&lock);
    leave_driver(&state);
}

const struct spar_device_ops *device_module(void) {
    if (is_forked_child)
        return NULL;
    if (!is_settled)
        settle();
    announce_acquire(&is_settled);
    return opened.module;
}

void list_devices(struct spar_device_list *list) {
    struct thread_state state;
    enter_driver(&state);
    pthread_mutex_lock(&lock);
    bool has_lost_driver = is_forked_child && kernel_ops;
    if (!has_lost_driver && (kernel_ops || load_module(&(struct spar_fault){0})))
        kernel_ops->list(list);
    pthread_mutex_unlock(&lock);
    leave_driver(&state);
}

const struct spar_kernel_ops *device_kernel_ops(void) {
    return kernel_ops;
}

bool device_is_named(void) {
    return is_named;
}

bool places_by_timing(void) {
    static _Atomic enum { UNREAD, BY_TIMING, BY_SETTING } policy;
    if (policy == UNREAD)
        policy = asks_for_timing() ? BY_TIMING : BY_SETTING;
    return policy == BY_TIMING && !is_forked_child && (!is_settled || device_module());
}

/* The driver's own handlers and destructors must not run while it is at work.  A function that another file has called with
   data on the device may exit, and the program's handlers then need that data.  */
static void end_with_driver(void) {
    if (!is_in_driver())
        spar_host_access_all(SPAR_HOST_WRITES);
    bool is_first = !atomic_exchange(&is_ending, true);
    struct thread_state state;
    enter_driver(&state);
    pthread_mutex_lock(&lock);
    if (is_first && kernel_ops && !is_forked_child && asks_for_timing())
        remember_placement();
    pthread_mutex_unlock(&lock);
    leave_driver(&state);
}

struct errand {
    void (*work)(void *data);
    void *data;
};

static void run_errand(void *data) {
    struct errand *errand = data;
    struct thread_state state;
    enter_driver(&state);
    pthread_mutex_lock(&lock);
    if (!is_ending)
        errand->work(errand->data);
    pthread_mutex_unlock(&lock);
    free(errand);
}

static atomic_bool has_exit_hook;

bool call_driver_in_background(void (*work)(void *data), void *data) {
    struct errand *errand = has_exit_hook && !is_ending && can_shield_program() ? malloc(sizeof *errand) : NULL;
    if (!errand)
        return false;
    *errand = (struct errand){.work = work, .data = data};
    if (start_thread(run_errand, errand))
        return true;
    free(errand);
    return false;
}

/* With the lock, which it lets others have between its steps.  */
static void open_and_prepare(void *unused) {
    (void)unused;
    if (!opened.choice)
        open_device();
    unsigned slots = transfer_threads(usable_cpus());
    while (!is_ending && opened.module && slot_prepare(opened.module, slots)) {
        pthread_mutex_unlock(&lock);
        sleep_for(TURN_NANOSECONDS);
        pthread_mutex_lock(&lock);
    }
    has_started = true;
}

void start_device(void) {
    if (!atomic_exchange(&is_starting, true) && !call_driver_in_background(open_and_prepare, NULL))
        has_started = true;
}

bool device_has_started(void) {
    return has_started;
}

int64_t time_to_start_device(void) {
    return start_nanoseconds;
}

static void prepare(void *unused) {
    sleep_for(HEAD_START_NANOSECONDS);
    /* This also waits for a dlopen in progress, whose constructors may need the lock.  */
    if (!can_shield_program())
        return;
    shield_program(true);
    pthread_mutex_lock(&lock);
    bool starts = !is_ending &&
                  (!asks_for_timing() || ((kernel_ops || load_module(&(struct spar_fault){0})) && recall_placement()));
    if (starts && !atomic_exchange(&is_starting, true))
        open_and_prepare(unused);
    pthread_mutex_unlock(&lock);
}

void spar_device_prepare(void) {
    static atomic_flag is_prepared = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_prepared))
        return;
    int saved_errno = errno;
    has_exit_hook = before_exit(end_with_driver);
    if (has_exit_hook && strcmp(device_setting(), "host") != 0)
        start_thread(prepare, NULL); /* if it is refused, the first loop opens the device */
    errno = saved_errno;
}
