#include "loop/device-module.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"

#define MODULE_FILE "libspar-opencl.so"

/* The text is part of the key: after a dlclose, another library's descriptor may have the same address.  */
struct build {
    struct build *next;
    const struct spar_kernel *descriptor;
    unsigned form;
    struct spar_built_kernel *kernel; /* null if the build failed */
    struct spar_fault fault;
    char source[];
};

static const struct spar_device_ops *module;
static bool is_named, is_forked_child;
static struct build *_Atomic builds;

static void note_fork(void) { is_forked_child = true; }

/* A driver does not survive fork.  */
__attribute__((constructor)) static void watch_forks(void) {
    if (pthread_atfork(NULL, NULL, note_fork) != 0) fatal("out of memory");
}

static void *open_beside_libspar(void) {
    Dl_info symbol;
    void *self;
    char path[PATH_MAX + sizeof "/" MODULE_FILE];
    if (!dladdr1(&module, &symbol, &self, RTLD_DL_LINKMAP) || dlinfo(self, RTLD_DI_ORIGIN, path) != 0) return NULL;
    return dlopen(strcat(path, "/" MODULE_FILE), RTLD_NOW | RTLD_LOCAL);
}

static const struct spar_device_ops *load_module(struct spar_fault *fault) {
    void *library = open_beside_libspar();
    const struct spar_device_ops *found = library ? dlsym(library, SPAR_DEVICE_OPS_SYMBOL) : NULL;
    if (found && found->version == SPAR_DEVICE_OPS_VERSION) return found;
    /* Without the module, or the OpenCL library that it needs, the machine simply has no device.  */
    fault->no_device = !library;
    const char *why = found ? "it belongs to another version of SPar" : dlerror();
    snprintf(fault->text, sizeof fault->text, "cannot load " MODULE_FILE " (%s); install OpenCL, then SPar again",
             why ? why : "libspar's folder is unknown");
    return NULL;
}

static void open_device(void) {
    const char *choice = setting_text("SPAR_DEVICE");
    if (!choice) choice = "auto";
    if (strcmp(choice, "host") == 0) return;
    is_named = strcmp(choice, "auto") != 0;
    struct spar_fault fault = {0};
    const struct spar_device_ops *loaded = load_module(&fault);
    if (loaded && loaded->open(choice, &fault))
        module = loaded;
    else if (is_named)
        fatal("SPAR_DEVICE is \"%s\", but %s; it takes auto, host, gpu, cpu or part of a device's name", choice,
              fault.text);
    else if (!fault.no_device)
        notice("marked loops run on the host: %s", fault.text);
}

const struct spar_device_ops *device_module(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_forked_child) return NULL;
    pthread_once(&once, open_device);
    return module;
}

bool device_is_named(void) { return is_named; }

static struct build *find_build(const struct spar_kernel *kernel, unsigned form) {
    struct build *build = atomic_load_explicit(&builds, memory_order_acquire);
    for (; build; build = build->next)
        if (build->descriptor == kernel && build->form == form && !strcmp(build->source, kernel->source)) break;
    return build;
}

/* The caller holds the lock.  */
static struct build *add_build(const struct spar_kernel *kernel, unsigned form) {
    size_t size = strlen(kernel->source) + 1;
    struct build *build = malloc(sizeof *build + size);
    if (!build) return NULL;
    *build = (struct build){.next = builds, .descriptor = kernel, .form = form};
    memcpy(build->source, kernel->source, size);
    build->kernel = module->build(kernel->source, kernel->name, form, &build->fault);
    atomic_store_explicit(&builds, build, memory_order_release);
    return build;
}

struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, struct spar_fault *fault) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct build *build = find_build(kernel, form);
    if (!build) {
        pthread_mutex_lock(&lock);
        build = find_build(kernel, form);
        if (!build) build = add_build(kernel, form);
        pthread_mutex_unlock(&lock);
    }
    if (!build)
        fault_out_of_memory(fault);
    else if (!build->kernel)
        *fault = build->fault;
    return build ? build->kernel : NULL;
}
