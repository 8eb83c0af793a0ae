#include "loop/builds.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "loop/device-module.h"

/* The text is part of the key: after a dlclose, another library's descriptor may have the same address.  */
struct build {
    struct build *next;
    const struct spar_kernel *descriptor;
    unsigned form;
    struct spar_built_kernel *kernel; /* null if the build failed */
    struct spar_fault fault;
    char source[];
};

static struct build *_Atomic builds;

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
    build->kernel = device_kernel_ops()->build(kernel->source, kernel->name, form, &build->fault);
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
