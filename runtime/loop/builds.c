#include "loop/builds.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "loop/device-module.h"
#include "loop/imports.h"

struct build {
    struct spar_built_kernel *kernel; /* null if the build failed */
    struct spar_fault fault;
};

static struct kernel_record *new_record(const struct spar_kernel *kernel) {
    struct kernel_record *record = calloc(1, sizeof *record + kernel->argument_count * sizeof(bool));
    if (!record)
        fatal("out of memory");
    record->build_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (int64_t i = 0; i < kernel->formula_count; i++)
        if (kernel->formulas[i].operation == SPAR_ARGUMENT)
            record->is_in_formulas[kernel->formulas[i].a] = true;
    return record;
}

struct kernel_record *kernel_record(const struct spar_kernel *kernel) {
    void *record = __atomic_load_n(kernel->state, __ATOMIC_ACQUIRE);
    if (!record) {
        struct kernel_record *made = new_record(kernel);
        announce_release(kernel->state);
        if (__atomic_compare_exchange_n(kernel->state, &record, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return made;
        free(made);
    }
    announce_acquire(kernel->state);
    return record;
}

struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, struct spar_fault *fault) {
    struct kernel_record *record = kernel_record(kernel);
    struct build *build = record->builds[form];
    if (!build) {
        pthread_mutex_lock(&record->build_lock);
        if (!(build = record->builds[form])) {
            if (!(build = calloc(1, sizeof *build)))
                fatal("out of memory");
            char *linked = kernel->imports ? link_kernel(kernel, &build->fault) : NULL;
            if (linked || !kernel->imports)
                build->kernel =
                    device_kernel_ops()->build(linked ? linked : kernel->source, kernel->name, form, &build->fault);
            free(linked);
            announce_release(build);
            record->builds[form] = build;
        }
        pthread_mutex_unlock(&record->build_lock);
    }
    announce_acquire(build);
    if (!build->kernel)
        *fault = build->fault;
    return build->kernel;
}
