#include "loop/device.h"

#include <math.h>
#include <spar/abi-kernel.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "loop/builds.h"
#include "loop/device-module.h"
#include "loop/placement.h"
#include "loop/results.h"
#include "loop/retreat.h"
#include "loop/row-bindings.h"
#include "loop/shapes.h"
#include "loop/storage.h"
#include "loop/tally.h"
#include "memory/atomic-sync.h"
#include "memory/driver-state.h"
#include "memory/mapped-data.h"
#include "memory/mappings.h"
#include "memory/traffic.h"

_Static_assert(SPAR_LOOP_DIMENSIONS <= SPAR_GRID_RANK, "each collapsed level is a dimension of the grid");

enum { PARAMETERS_PER_POINTER = 3, MOST_REGIONS = 1 << 16 };

struct ready_launch {
    struct shaped_launch shaped;
    struct spar_layout layout;
    struct spar_built_kernel *built;
};

struct attempt {
    struct kernel_run *run;
    struct bindings bindings;
    struct row_set rows;
    struct backup backup;
    struct phase *phases;
    struct ready_launch *launches; /* one for each phase.  Only a lone phase has storage */
    size_t phase_count;
};

static size_t list_parameters(struct bindings *bindings, struct spar_parameter *parameters) {
    struct spar_parameter *next = parameters;
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        if (binding->is_repeat || binding->described->passing == SPAR_PASS_NOTHING)
            continue;
        if (binding->described->passing == SPAR_PASS_POINTER) {
            *next++ =
                (struct spar_parameter){.value = binding->buffer ? (uintptr_t)binding->buffer->handle : 0, .size = 0};
            *next++ = (struct spar_parameter){.value = binding->offset, .size = sizeof binding->offset};
            if (binding->buffer)
                command_queue_will_use(&bindings->table->commands, binding->buffer);
        }
        *next++ = (struct spar_parameter){.value = binding->argument->value, .size = binding->described->size};
    }
    return next - parameters;
}

static bool queue_phase(struct attempt *attempt, size_t index, struct spar_fault *fault) {
    const struct ready_launch *ready = &attempt->launches[index];
    struct command_queue *commands = &attempt->bindings.table->commands;
    struct spar_parameter parameters[PARAMETERS_PER_POINTER * attempt->bindings.count + 1];
    if (ready->shaped.timed_for)
        command_queue_finish(commands);
    int64_t start = ready->shaped.timed_for ? now_nanoseconds() : 0;
    bool has_begun;
    if (!device_kernel_ops()->launch(commands->queue, ready->built, &ready->shaped.grid, &ready->layout, parameters,
                                     list_parameters(&attempt->bindings, parameters), &has_begun, fault)) {
        if (has_begun || index > 0)
            report_lost_data(fault);
        return false;
    }
    if (is_observed)
        tally_launch(ready->shaped.kernel->name, attempt->bindings.table->place);
    command_queue_count_command(commands);
    if (ready->shaped.timed_for) {
        command_queue_finish(commands);
        note_shape_time(&attempt->phases[index], ready->shaped.timed_for, (double)(now_nanoseconds() - start));
    }
    return true;
}

static bool is_rehearsal(void) {
    return places_by_timing() && chosen_place() == REHEARSED;
}

static bool make_ready(struct attempt *attempt, struct ready_launch *ready, struct spar_fault *fault) {
    const struct spar_kernel *kernel = ready->shaped.kernel;
    struct spar_grid *grid = &ready->shaped.grid;
    grid->most_owners = storage_most_owners(&attempt->bindings, grid);
    const struct spar_kernel_ops *ops = device_kernel_ops();
    /* A kernel that has needed offsets once keeps them, rather than be built twice.  */
    atomic_bool *has_offsets = &kernel_record(kernel)->has_offsets;
    if (!*has_offsets && bindings_have_offsets(&attempt->bindings))
        *has_offsets = true;
    atomic_bool *starts_late = &kernel_record(kernel)->starts_late;
    if (attempt->run->launches->is_sliced)
        *starts_late = true;
    grid->may_start_late = *starts_late;
    unsigned form = ops->choose_form(grid, bindings_overlap(&attempt->bindings), *has_offsets);
    fault->is_pending = false;
    const struct build *known = kernel_record(kernel)->builds[form];
    int64_t patience = ready->shaped.timed_for ? 0
                       : !places_by_timing()   ? WAITS_FOR_BUILD
                       : known                 ? 0
                                               : patience_for_build();
    ready->built = device_kernel(kernel, form, patience, fault);
    return ready->built && ops->lay_out(ready->built, grid, &ready->layout, fault);
}

/* A small device may lack the local memory for tiles or groups.  */
static bool make_phase_ready(struct attempt *attempt, size_t index, struct spar_fault *fault) {
    const struct phase *phase = &attempt->phases[index];
    struct ready_launch *ready = &attempt->launches[index];
    ready->shaped = choose_shape(phase, !is_rehearsal());
    if (make_ready(attempt, ready, fault))
        return true;
    if (ready->shaped.timed_for && !fault->is_pending)
        note_shape_time(phase, ready->shaped.timed_for, INFINITY);
    if (ready->shaped.timed_for) {
        ready->shaped = choose_shape(phase, false);
        if (make_ready(attempt, ready, fault))
            return true;
    }
    if (fault->is_pending || ready->shaped.kernel == phase->kernel)
        return false;
    ready->shaped = (struct shaped_launch){.kernel = phase->kernel, .grid = phase->grid};
    return make_ready(attempt, ready, fault);
}

static bool choose_kernels(struct attempt *attempt, struct spar_fault *fault) {
    const struct kernel_run *run = attempt->run;
    attempt->phase_count = run->launch_count == 1 ? list_phases(run->launches, &attempt->bindings, attempt->phases) : 0;
    bool is_sound = attempt->phase_count > 0, is_built = true;
    for (size_t i = 0; is_sound && i < attempt->phase_count; i++) {
        bool is_ready = make_phase_ready(attempt, i, fault);
        is_built &= is_ready;
        is_sound = is_ready || fault->is_pending;
    }
    if (is_sound) {
        fault->is_pending = !is_built;
        return is_built;
    }
    attempt->phases[0] = phase_as_written(run);
    attempt->phase_count = 1;
    return make_phase_ready(attempt, 0, fault);
}

/* Returns whether the run goes on.  */
static bool rehearse(struct attempt *attempt, struct spar_fault *fault) {
    bool is_ready = choose_kernels(attempt, fault), is_pending = !is_ready && fault->is_pending;
    if (is_rehearsal()) {
        size_t bytes = 0;
        for (size_t i = 0; i < attempt->bindings.use_count; i++)
            bytes += bytes_in(use_reach(&attempt->bindings.uses[i]));
        note_rehearsal(attempt->run->kernel, !is_pending, bytes);
    }
    if (is_pending || (is_ready && is_rehearsal()))
        attempt->run->trouble = "";
    return is_ready && !is_rehearsal();
}

static bool send_and_queue(struct attempt *attempt, struct spar_fault *fault) {
    struct bindings *bindings = &attempt->bindings;
    if (!place_bindings(bindings, fault) || !rows_place(&attempt->rows, bindings, fault))
        return false;
    locate_bindings(bindings);
    bool good = rehearse(attempt, fault) &&
                storage_take(bindings, &attempt->launches->shaped.grid, &attempt->launches->layout, fault) &&
                device_takes(bindings->table, bindings->uses, bindings->use_count, fault) &&
                (!may_retreat(attempt->run->kernel) || backup_take(&attempt->backup, bindings, fault));
    for (size_t i = 0; good && i < attempt->phase_count; i++)
        good = queue_phase(attempt, i, fault);
    return good;
}

static void bring_all_to_host(struct bindings *bindings) {
    storage_release(bindings);
    host_takes(bindings->table, ALL_MEMORY, SPAR_HOST_WRITES);
    command_queue_finish(&bindings->table->commands);
}

/* Drivers run out of memory at any step, and what earlier loops left on the device may be why.  */
static bool start(struct attempt *attempt, struct spar_fault *fault) {
    struct copy_table *table = attempt->bindings.table;
    if (table->regions.count > MOST_REGIONS)
        bring_all_to_host(&attempt->bindings);
    if (send_and_queue(attempt, fault))
        return true;
    if (attempt->run->trouble)
        return false;
    bring_all_to_host(&attempt->bindings);
    return buffers_release_idle(table->commands.device) && send_and_queue(attempt, fault);
}

static bool has_atomics(const struct bindings *bindings) {
    for (size_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].argument->atomic_size)
            return true;
    return false;
}

static void refresh_atomics(const struct bindings *bindings) {
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++)
        if (binding->argument->atomic_size)
            host_takes(bindings->table, binding->written, SPAR_HOST_WRITES);
}

/* Arguments may overlap, so each takes only what has not yet come back.  */
static void commit_atomics(const struct binding *binding, struct copy_table *table) {
    for (struct byte_range rest = binding->written; bytes_in(rest);) {
        size_t index = table_first_after(table, rest.begin);
        struct stretch found;
        if (index == table->regions.count ||
            !states_next(&table->regions.items[index].states, &rest, CHANGED_IN_PART, &found))
            return;
        if (!atomics_commit(table, found.range, binding->argument->atomic_size, !binding->argument->does_more_than_add))
            fatal("%s:%ld: another thread changed %s while the loop's atomic operations worked on the device's copy; "
                  "SPAR_DEVICE=host runs without it",
                  binding->launch->loop->file, (long)binding->launch->loop->line, binding->described->name);
    }
}

static bool lasts_one_run(const struct spar_argument *argument) {
    return argument->source == SPAR_IN_CONTEXT || argument->source == SPAR_FROM_RESULTS ||
           argument->source == SPAR_FROM_FAILURES;
}

static void collect(struct attempt *attempt) {
    struct bindings *bindings = &attempt->bindings;
    struct kernel_run *run = attempt->run;
    device_changes(bindings->table, bindings->uses, bindings->use_count);
    if (attempt->rows.found)
        attempt->rows.found->written_at = bindings->table->memos.additions;
    for (size_t i = 0; run->inspect && i < bindings->use_count; i++)
        if (i >= bindings->count || !lasts_one_run(bindings->items[i].described))
            run->inspect(run, bindings->table, &bindings->uses[i], rows_argument(&attempt->rows, bindings, i));
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        if (lasts_one_run(binding->described) || (binding->argument->is_on_stack && !run->inspect))
            host_takes(bindings->table, binding->reach, SPAR_HOST_WRITES);
        else if (binding->argument->atomic_size && !run->inspect)
            commit_atomics(binding, bindings->table);
    }
    if (attempt->rows.found && bytes_in(attempt->rows.found->stack) && !run->inspect)
        host_takes(bindings->table, attempt->rows.found->stack, SPAR_HOST_WRITES);
    if (run->inspect)
        host_takes(bindings->table, ALL_MEMORY, SPAR_HOST_DISCARDS);
    else
        publish_mapped_data(bindings->table, bindings->uses, bindings->use_count);
}

static bool start_and_collect(struct attempt *attempt, struct spar_fault *fault) {
    bool is_exclusive = has_atomics(&attempt->bindings);
    if (is_exclusive) {
        atomics_begin();
        refresh_atomics(&attempt->bindings);
    }
    bool started = start(attempt, fault);
    if (started && may_retreat(attempt->run->kernel) && retreat(&attempt->backup, &attempt->bindings)) {
        attempt->run->trouble = "";
        started = false;
    }
    backup_release(&attempt->backup, attempt->bindings.table);
    if (started)
        collect(attempt);
    if (is_exclusive)
        atomics_end();
    return started;
}

bool device_run(struct kernel_run *run, struct spar_fault *fault) {
    size_t count = count_bindings(run);
    struct binding items[count + 1];
    struct memory_use uses[count + 1];
    struct phase phases[SPAR_MOST_PHASES];
    struct ready_launch launches[SPAR_MOST_PHASES];
    struct thread_state state;
    enter_driver(&state);
    struct attempt attempt = {.run = run,
                              .phases = phases,
                              .launches = launches,
                              .bindings = {.table = table_open(device_module(), fault), .items = items, .uses = uses}};
    tally_place(run->launches->loop);
    list_bindings(run, &attempt.bindings);
    run->trouble =
        attempt.bindings.table && run->kernel->rows_count ? rows_gather(&attempt.rows, &attempt.bindings) : NULL;
    bool ran = attempt.bindings.table && !run->trouble && start_and_collect(&attempt, fault);
    for (size_t n = 0; ran && n < run->launch_count; n++) {
        const struct launch *launch = &run->launches[n];
        if (launch->failures && !run->inspect)
            report_failures(launch->loop->kernel, launch->failures);
        keep_last_results(launch->loop, launch->records, launch->record_count, launch->context);
    }
    if (ran) {
        storage_merge(&attempt.bindings, &launches->shaped.grid, &launches->layout);
        storage_release(&attempt.bindings);
    } else if (attempt.bindings.table) {
        bring_all_to_host(&attempt.bindings);
    }
    rows_release(&attempt.rows);
    leave_driver(&state);
    return ran;
}

bool device_available(const struct spar_kernel *kernel) {
    if ((kernel->needs & SPAR_NEEDS_DEFAULT_ROUNDING) && !has_default_rounding())
        return false;
    if ((kernel->needs & SPAR_NEEDS_EXACT_FLOATS) && flushes_subnormals())
        return false;
    return (!places_by_timing() || chosen_place() != ON_THE_POOL) && device_module();
}

static bool has_aliases(const struct launch *writer, const struct launch *other) {
    for (int64_t i = 0; i < writer->loop->kernel->argument_count; i++)
        for (int64_t j = 0; j < other->loop->kernel->argument_count; j++)
            if (ranges_alias(writer->arguments[i].use.written, use_reach(&other->arguments[j].use)))
                return true;
    return false;
}

static const char *find_aliases(const struct launch *launch) {
    if (!mappings_update(!own_table || own_table->regions.count == 0))
        return NULL;
    bool found = has_aliases(launch, launch);
    for (size_t n = 0; n < launch->earlier_count; n++)
        found |= has_aliases(launch, &launch->earlier[n]) || has_aliases(&launch->earlier[n], launch);
    return found ? "it reaches what it writes through two mappings of one file" : NULL;
}

const char *device_prepare_launch(struct launch *launch, uint64_t iterations) {
    if ((launch->loop->kernel->needs & SPAR_NEEDS_EXACT_FLOATS) && &spar_reads_float_flags)
        return "the program reads the floating-point flags, which a device does not raise";
    const char *trouble = launch_prepare(launch, iterations);
    for (int64_t i = 0; !trouble && launch->first && i < launch->loop->kernel->argument_count; i++)
        launch->arguments[i].use.filled = (struct byte_range){0, 0};
    return trouble ? trouble : find_aliases(launch);
}
