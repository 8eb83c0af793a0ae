#include "loop/phases.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/formula.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "forms/questions.h"
#include "loop/builds.h"

struct phase phase_as_written(const struct kernel_run *run) {
    const struct launch *first = run->launches;
    struct phase only = {.kernel = run->kernel,
                         .grid = {.rank = (unsigned)first->loop->dimensions,
                                  .needs = (unsigned)run->kernel->needs,
                                  .members = run->kernel->members}};
    for (unsigned d = 0; d < only.grid.rank; d++)
        only.grid.size[d] = first->count[only.grid.rank - 1 - d];
    only.grid.start[only.grid.rank - 1] = first->first;
    return only;
}

static bool find_numbers(const struct launch *launch, int64_t *numbers) {
    const struct spar_mapping *mapping = launch->loop->mapping;
    const struct spar_kernel *kernel = launch->loop->kernel;
    int64_t arguments[kernel->argument_count + SPAR_LOOP_DIMENSIONS], values[mapping->formula_count];
    for (int64_t i = 0; i < kernel->argument_count; i++)
        arguments[i] = (int64_t)launch->arguments[i].value;
    memcpy(arguments + kernel->argument_count, launch->count, sizeof(uint64_t[SPAR_LOOP_DIMENSIONS]));
    for (const struct spar_formula *each = mapping->formulas; each < mapping->formulas + mapping->formula_count; each++)
        if (each->operation == SPAR_ARGUMENT && each->b && each->a < kernel->argument_count)
            arguments[each->a] = sign_extended(arguments[each->a], 8 * kernel->arguments[each->a].size);
    if (!evaluate_formulas(mapping->formulas, mapping->formula_count, arguments, values))
        return false;
    for (int64_t i = 0; i < mapping->number_count; i++)
        numbers[mapping->numbers[i].place] = values[mapping->numbers[i].formula];
    return true;
}

/* Loops that take turns with two arrays ask the same two things again and again.  */
static bool answers_well(const struct spar_kernel *kernel, const struct described_run *run, size_t bytes) {
    struct kernel_record *record = kernel_record(kernel);
    bool is_known = false;
    lock_acquire(&record->runs_lock);
    for (unsigned i = 0; i < PAST_RUNS && record->good_numbers[i] && !is_known; i++)
        is_known = memcmp(record->good_numbers[i], run->numbers, bytes) == 0;
    lock_release(&record->runs_lock);
    if (is_known || !has_good_answers(run))
        return is_known;
    lock_acquire(&record->runs_lock);
    void **kept = &record->good_numbers[record->good_count++ % PAST_RUNS];
    if (!*kept && !(*kept = malloc(bytes)))
        fatal("out of memory");
    memcpy(*kept, run->numbers, bytes);
    lock_release(&record->runs_lock);
    return true;
}

static struct spar_grid grid_of(const struct described_run *run, const struct spar_phase_kernel *way, uint64_t first) {
    struct spar_grid grid = {.rank = (unsigned)way->rank, .needs = (unsigned)way->kernel->needs};
    for (unsigned d = 0; d < grid.rank; d++) {
        grid.size[d] = most_trips(run, way->sides[d]);
        grid.start[d] = run->forms->rows[way->sides[d]].loop == SPAR_NO_ROW ? first : 0;
    }
    return grid;
}

/* Where data decide, as in the rows of a sparse matrix, the loop is taken to go through the largest array.  */
static double guess_trips(const struct bindings *bindings, const struct spar_grid *grid) {
    size_t largest = 0;
    for (size_t i = 0; i < bindings->use_count; i++)
        largest = larger(largest, bytes_in(use_reach(&bindings->uses[i])));
    return (double)largest / sizeof(double) / points_of(grid);
}

size_t list_phases(const struct launch *launch, const struct bindings *bindings, struct phase *phases) {
    const struct spar_mapping *mapping = launch->loop->mapping;
    if (!mapping || wanted_form() == ONLY_PLAIN_FORM || (mapping->needs_arguments_apart && bindings_overlap(bindings)))
        return 0;
    int64_t numbers[mapping->row_count][SPAR_ROW_LENGTH];
    memset(numbers, 0, sizeof numbers);
    const struct spar_forms asked = {.rows = mapping->rows,
                                     .questions = mapping->questions,
                                     .row_count = mapping->row_count,
                                     .question_count = mapping->question_count};
    const struct described_run run = {.forms = &asked, .numbers = numbers};
    if (!find_numbers(launch, (int64_t *)numbers) || !answers_well(launch->loop->kernel, &run, sizeof numbers))
        return 0;
    size_t count = 0;
    for (const struct spar_phase *each = mapping->phases; each < mapping->phases + mapping->phase_count; each++) {
        struct phase made = {.kernel = each->by_items->kernel,
                             .grid = grid_of(&run, each->by_items, launch->first),
                             .shared = each->shared};
        if (points_of(&made.grid) == 0)
            continue;
        if (each->shared) {
            made.shared_grid = grid_of(&run, each->shared, launch->first);
            made.trips = mapping->rows[each->shared->longest].size ? (double)most_trips(&run, each->shared->longest)
                                                                   : guess_trips(bindings, &made.grid);
        }
        phases[count++] = made;
    }
    return count;
}
