#include "loop/shapes.h"

#include <math.h>
#include <spar/abi-kernel.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "loop/builds.h"
#include "loop/device-module.h"

enum {
    ITEMS_PER_UNIT = 2048, /* that a GPU's unit runs at once */
    FEW_POINTS_PER_UNIT = 256,
    SHORTEST_SIDE = 24, /* of a grid that is cut into tiles */
    SHORTEST_TILED_LOOP = 8,
    SHORTEST_SHARED_LOOP = 16,

    /* Another shape may need a build, so none is tried before a phase has taken this long in all.  */
    TUNED_NANOSECONDS = 250000000,
    /* Without its tiles or its groups a phase can be many times slower.  */
    LONGEST_UNSHARED_TRIAL = 2000000,
    FIRST_TIMED_RUN = 3,
    TRIES = 3
};

static const double CLEAR_GAIN = 0.95, HOPELESS = 1.5;

static const struct spar_shape shapes[] = {
    /* With an item for each point.  */
    {0},
    {.width = 32, .items = 256},
    {.width = 128, .items = 128},
    {.width = 32, .items = 32},
    /* Tiles.  */
    {.size = SPAR_SMALL_SIDE},
    {.size = SPAR_LARGE_SIDE},
    /* Work-groups.  */
    {.size = 32},
    {.size = 128},
    {.size = 512}};

enum { PLAIN, SMALL_TILES = 4, LARGE_TILES, SMALL_GROUPS, SHAPES = sizeof shapes / sizeof *shapes };

/* What is known of one phase, for runs of about one size.  */
struct tuning {
    struct tuning *next;
    int points, trips; /* binary logarithms */
    unsigned first, best, tried, tries;
    uint64_t runs;
    double nanoseconds;         /* of an early run, or 0 */
    double best_cost, own_cost; /* in nanoseconds for each point and trip; the second is that of the shape on trial */
};

static bool has_tiles(const struct phase *phase) {
    return phase->shared_grid.needs & SPAR_NEEDS_SQUARES;
}

static bool is_possible(const struct phase *phase, unsigned shape) {
    return !shapes[shape].size || (phase->shared && has_tiles(phase) == (shape < SMALL_GROUPS) &&
                                   shapes[shape].size <= phase->shared->largest_size);
}

static double count_tiles(const struct spar_grid *grid, size_t side) {
    double width = (double)(side * SPAR_TILE_ITEMS);
    return points_of(grid) / fmin((double)grid->size[0], width) / fmin((double)grid->size[1], width);
}

static unsigned model_tiles(const struct phase *phase, double units) {
    const struct spar_grid *grid = &phase->shared_grid;
    if (is_possible(phase, LARGE_TILES) && count_tiles(grid, SPAR_LARGE_SIDE) >= 2 * units &&
        fmin((double)grid->size[0], (double)grid->size[1]) >= SPAR_LARGE_SIDE * SPAR_TILE_ITEMS)
        return LARGE_TILES;
    bool gains = grid->size[0] >= SHORTEST_SIDE && grid->size[1] >= SHORTEST_SIDE &&
                 phase->trips >= SHORTEST_TILED_LOOP && count_tiles(grid, SPAR_SMALL_SIDE) >= units / 4;
    return gains || wanted_form() == ONLY_REARRANGED_FORM ? SMALL_TILES : PLAIN;
}

/* Groups grow until they fill the device, as long as their members have work.  */
static unsigned model_groups(const struct phase *phase, double units) {
    double points = points_of(&phase->grid);
    bool gains = points < units * FEW_POINTS_PER_UNIT
                     ? phase->trips >= SHORTEST_SHARED_LOOP
                     : phase->shared->suits_long_grids && phase->trips >= shapes[SMALL_GROUPS].size;
    if (!gains && wanted_form() != ONLY_REARRANGED_FORM)
        return PLAIN;
    unsigned shape = SMALL_GROUPS;
    while (shape + 1 < SHAPES && is_possible(phase, shape + 1) &&
           phase->trips >= 2.0 * shapes[shape].size * (double)phase->shared->trips_per_member &&
           points * shapes[shape].size <= units * ITEMS_PER_UNIT / 2)
        shape++;
    return shape;
}

static unsigned model_shape(const struct phase *phase) {
    if (!phase->shared)
        return PLAIN;
    return (has_tiles(phase) ? model_tiles : model_groups)(phase, device_kernel_ops()->count_units());
}

static void name_tuning(const struct tuning *tuning, char *name, size_t size) {
    snprintf(name, size, "shape for %d %d", tuning->points, tuning->trips);
}

/* The caller holds the record's lock.  */
static struct tuning *tuning_for(const struct phase *phase, unsigned model) {
    struct kernel_record *record = kernel_record(phase->kernel);
    int points = ilogb(points_of(&phase->grid)), trips = ilogb(phase->trips + 1);
    for (struct tuning *known = record->tunings; known; known = known->next)
        if (known->points == points && known->trips == trips)
            return known;
    struct tuning *made = malloc(sizeof *made);
    if (!made)
        fatal("out of memory");
    *made = (struct tuning){.next = record->tunings,
                            .points = points,
                            .trips = trips,
                            .first = model,
                            .best = model,
                            .best_cost = INFINITY,
                            .own_cost = INFINITY};
    char name[64];
    name_tuning(made, name, sizeof name);
    unsigned cached;
    if (device_kernel_ops()->recall(phase->kernel->source, name, &cached) && cached < SHAPES &&
        is_possible(phase, cached)) {
        made->best = cached;
        made->tried = SHAPES;
    }
    return record->tunings = made;
}

static unsigned shape_on_trial(const struct tuning *tuning) {
    return (tuning->first + tuning->tried) % SHAPES;
}

/* A reduction's bits depend on the shape, so they must not depend on a clock.  */
static unsigned tuned_shape(const struct phase *phase, unsigned model, struct tuning **timed_for) {
    if (!device_kernel_ops()->is_gpu() || wanted_form() != ANY_FORM ||
        (phase->grid.needs & (SPAR_NEEDS_STRIDES | SPAR_NEEDS_STRETCHES)))
        return model;
    struct kernel_record *record = kernel_record(phase->kernel);
    lock_acquire(&record->runs_lock);
    struct tuning *tuning = tuning_for(phase, model);
    unsigned shape = tuning->best;
    bool is_open = timed_for && tuning->tried < SHAPES;
    if (is_open &&
        (++tuning->runs == FIRST_TIMED_RUN || (double)tuning->runs * tuning->nanoseconds >= TUNED_NANOSECONDS)) {
        *timed_for = tuning;
        shape = shape_on_trial(tuning);
    }
    lock_release(&record->runs_lock);
    return shape;
}

struct shaped_launch choose_shape(const struct phase *phase, bool may_try) {
    struct shaped_launch chosen = {.kernel = phase->kernel, .grid = phase->grid};
    struct spar_shape shape = shapes[tuned_shape(phase, model_shape(phase), may_try ? &chosen.timed_for : NULL)];
    if (shape.size) {
        chosen.kernel = phase->shared->kernel;
        chosen.grid = phase->shared_grid;
        chosen.grid.members = shape.size;
    }
    chosen.grid.shape = shape;
    return chosen;
}

static bool is_worth_a_trial(const struct phase *phase, const struct tuning *tuning) {
    unsigned shape = shape_on_trial(tuning);
    return is_possible(phase, shape) &&
           (shapes[shape].size || !shapes[tuning->first].size || tuning->nanoseconds <= LONGEST_UNSHARED_TRIAL);
}

static void end_trial_of_shape(const struct phase *phase, struct tuning *tuning) {
    if (tuning->own_cost < CLEAR_GAIN * tuning->best_cost) {
        tuning->best = shape_on_trial(tuning);
        tuning->best_cost = tuning->own_cost;
    }
    tuning->own_cost = INFINITY;
    tuning->tries = 0;
    while (++tuning->tried < SHAPES && !is_worth_a_trial(phase, tuning)) {}
    if (tuning->tried < SHAPES)
        return;
    char name[64];
    name_tuning(tuning, name, sizeof name);
    device_kernel_ops()->remember(phase->kernel->source, name, tuning->best);
}

/* A kernel's first launch may be slow, so even a bad one gets two.  */
void note_shape_time(const struct phase *phase, struct tuning *tuning, double nanoseconds) {
    struct kernel_record *record = kernel_record(phase->kernel);
    lock_acquire(&record->runs_lock);
    if (tuning->nanoseconds == 0) {
        tuning->nanoseconds = nanoseconds;
    } else if (tuning->tried < SHAPES) {
        tuning->own_cost = fmin(tuning->own_cost, nanoseconds / points_of(&phase->grid) / (phase->trips + 1));
        if (++tuning->tries == TRIES || (tuning->tries > 1 && tuning->own_cost > HOPELESS * tuning->best_cost))
            end_trial_of_shape(phase, tuning);
    }
    lock_release(&record->runs_lock);
}
