/* Runs a marked loop's kernel: copies its ranges over, launches it, and brings back what it wrote.  */
#include <fenv.h>
#include <stdatomic.h>

#include "core/fatal.h"
#include "loop/builds.h"
#include "loop/device-module.h"
#include "loop/driver-state.h"
#include "loop/launch.h"
#include "memory/copies.h"

_Static_assert(SPAR_LOOP_DIMENSIONS <= SPAR_GRID_RANK, "each collapsed level is a dimension of the grid");

enum { PARAMETERS_PER_POINTER = 3 };

static struct memory_use use_of(const struct launch_argument *argument) {
    return (struct memory_use){argument->read, argument->written, argument->wholly_written};
}

static struct spar_grid grid_of(const struct launch *launch) {
    struct spar_grid grid = {.rank = (unsigned)launch->loop->dimensions};
    for (unsigned d = 0; d < grid.rank; d++) grid.size[d] = launch->count[grid.rank - 1 - d];
    return grid;
}

/* plugin/opencl/kernel.cc declares the parameters in this order.  */
static bool launch_kernel(const struct launch *launch, struct spar_built_kernel *built, const struct copy_table *table,
                          struct spar_fault *fault) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct spar_parameter parameters[PARAMETERS_PER_POINTER * kernel->argument_count + 1];
    int64_t offsets[kernel->argument_count + 1];
    size_t count = 0;
    for (int64_t i = 0; i < kernel->argument_count; i++) {
        const struct launch_argument *argument = &launch->arguments[i];
        if (kernel->arguments[i].passing == SPAR_PASS_POINTER) {
            const struct copy *copy = copies_find(table, use_of(argument));
            offsets[i] = copy ? (int64_t)(argument->value - copy->origin) : 0;
            parameters[count++] = (struct spar_parameter){.buffer = copy ? copy->buffer->handle : NULL};
            parameters[count++] = (struct spar_parameter){.value = &offsets[i], .size = sizeof offsets[i]};
            parameters[count++] = (struct spar_parameter){.value = &argument->value, .size = sizeof argument->value};
        } else if (kernel->arguments[i].passing == SPAR_PASS_SCALAR) {
            parameters[count++] =
                (struct spar_parameter){.value = &argument->value, .size = (size_t)kernel->arguments[i].size};
        }
    }
    struct spar_grid grid = grid_of(launch);
    return device_kernel_ops()->launch(built, &grid, parameters, count, fault);
}

static bool attempt(const struct launch *launch, struct spar_built_kernel *built, struct copy_table *table,
                    struct spar_fault *fault) {
    bool done = copies_send(table, fault) && launch_kernel(launch, built, table, fault) && copies_fetch(table, fault);
    /* Queued copies use host memory, so they must end before anything else runs.  The first fault is the cause.  */
    if (!done) table->device->finish(&(struct spar_fault){0});
    copies_release(table);
    return done;
}

static bool run_kernel(const struct launch *launch, struct spar_fault *fault) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct copy copies[kernel->argument_count + 1];
    struct copy_table table = {.device = device_module(), .copies = copies};
    for (int64_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].passing == SPAR_PASS_POINTER) copies_add(&table, use_of(&launch->arguments[i]));

    struct spar_grid grid = grid_of(launch);
    unsigned form = device_kernel_ops()->choose_form(&grid, (unsigned)kernel->needs, copies_alias(&table));
    struct spar_built_kernel *built = device_kernel(kernel, form, fault);
    if (!built) return false;
    if (attempt(launch, built, &table, fault)) return true;
    /* Drivers run out of memory at any step, and the idle buffers may be why.  */
    return buffers_release_idle(table.device) && attempt(launch, built, &table, fault);
}

static void report(const struct spar_loop *loop, const char *why) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (device_is_named())
        fatal("%s:%lld: the loop cannot run on the device that SPAR_DEVICE names: %s; with auto it runs on the host",
              loop->file, (long long)loop->line, why);
    if (!atomic_flag_test_and_set(&reported))
        notice("%s:%lld: the loop runs on the host: %s", loop->file, (long long)loop->line, why);
}

bool device_available(void) {
    /* A kernel always rounds to nearest.  */
    if (fegetround() != FE_TONEAREST) return false;
    static _Thread_local bool asked_before;
    if (asked_before) return device_module() != NULL;
    struct thread_state state;
    enter_driver(&state);
    bool available = device_module() != NULL;
    leave_driver(&state);
    asked_before = true;
    return available;
}

bool device_run(const struct launch *launch) {
    struct thread_state state;
    struct spar_fault fault = {0};
    enter_driver(&state);
    bool done = run_kernel(launch, &fault);
    if (!done) report(launch->loop, fault.text);
    leave_driver(&state);
    return done;
}
