#include "loop/builds.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "loop/device-module.h"
#include "loop/imports.h"
#include "loop/recall.h"

enum { NAP_NANOSECONDS = 100000, FIRST_LAUNCH_NANOSECONDS = 2000000 };

static _Atomic int64_t lost_time;

int64_t time_for_first_runs(void) {
    return lost_time;
}

struct build {
    const struct spar_kernel *described;
    unsigned form;
    atomic_bool is_done;
    struct spar_built_kernel *kernel; /* null if the build failed */
    struct spar_fault fault;
};

static struct kernel_record *new_record(const struct spar_kernel *kernel) {
    struct kernel_record *record = calloc(1, sizeof *record + kernel->argument_count);
    if (!record)
        fatal("out of memory");

    find_roles(kernel, record->roles);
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

static void carry_out(void *data) {
    struct build *build = data;
    const struct spar_kernel *kernel = build->described;
    char *linked = kernel->imports ? link_kernel(kernel, &build->fault) : NULL;
    if (linked || !kernel->imports)
        build->kernel =
            device_kernel_ops()->build(linked ? linked : kernel->source, kernel->name, build->form, &build->fault);
    free(linked);
    lost_time += FIRST_LAUNCH_NANOSECONDS;
    announce_release(&build->is_done);
    build->is_done = true;
}

static struct build *start_build(const struct spar_kernel *kernel, unsigned form, bool is_in_background) {
    struct build *made = calloc(1, sizeof *made), *other = NULL;
    if (!made)
        fatal("out of memory");
    made->described = kernel;
    made->form = form;
    announce_release(made);
    if (!atomic_compare_exchange_strong(&kernel_record(kernel)->builds[form], &other, made)) {
        free(made);
        return other;
    }
    if (!is_in_background || !call_driver_in_background(carry_out, made))
        carry_out(made);
    return made;
}

struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, int64_t patience,
                                        struct spar_fault *fault) {
    struct build *build = kernel_record(kernel)->builds[form];
    if (!build || !build->is_done) {
        int64_t start = now_nanoseconds();
        build = build ? build : start_build(kernel, form, patience != WAITS_FOR_BUILD);
        while (!build->is_done && (patience == WAITS_FOR_BUILD || now_nanoseconds() - start < patience))
            sleep_for(NAP_NANOSECONDS);
        lost_time += now_nanoseconds() - start;
    }
    announce_acquire(build);
    if (!build->is_done) {
        *fault = (struct spar_fault){.is_pending = true};
        return NULL;
    }
    announce_acquire(&build->is_done);
    if (!build->kernel)
        *fault = build->fault;
    return build->kernel;
}
