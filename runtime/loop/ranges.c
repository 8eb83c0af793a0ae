#include "loop/ranges.h"

#include "loop/formulas.h"

#include <stdlib.h>
#include <string.h>

/* Keeps a body with very many guards from costing more than it could gain.  */
enum { MAX_PIECES = 4096 };

static const char too_hard[] = "its subscripts and guards are too intricate to bound";

/* Whether accesses of SIZE bytes at ADDRESS leave no gap, as the counters run through the whole box.  */
static bool is_dense(const struct walk *walk, const struct linear *address, wide size) {
    int counters = 0;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++) counters += !linear_is_constant(&walk->counters[d]);
    if (walk->choices_made > 0 || walk->set.inequality_count > 0 || address->width > counters) return false;
    bool used[SPAR_LOOP_DIMENSIONS] = {false};
    int left = address->width;
    for (int round = 0; round < address->width; round++)
        for (int v = 0; v < address->width; v++) {
            wide stride = address->coefficient[v] < 0 ? -address->coefficient[v] : address->coefficient[v];
            if (used[v] || stride > size) continue;
            size += stride * walk->set.box[v].high;
            used[v] = true;
            left--;
        }
    return left == 0;
}

static void note_write(struct launch_argument *argument, struct byte_range range, bool dense) {
    struct byte_range old = argument->written;
    bool covers = !bytes_in(old) || (range.begin <= old.begin && old.end <= range.end);
    bool within = old.begin <= range.begin && range.end <= old.end;
    bool touches = range.begin <= old.end && old.begin <= range.end;
    argument->wholly_written = (dense && covers) || (argument->wholly_written && (within || (dense && touches)));
    argument->written = bytes_hull(old, range);
}

static const char *note_piece(struct walk *walk, const struct spar_access *access) {
    struct launch_argument *argument = &walk->launch->arguments[access->argument];
    const struct linear *address = walk_value(walk, access->address), *size = walk_value(walk, access->size);
    struct linear end = *address;
    polyhedron_accumulate(&walk->set, &end, 1, size);
    struct interval bytes = polyhedron_range(&walk->set, address);
    bytes.high = linear_is_constant(size) ? bytes.high + size->constant : polyhedron_range(&walk->set, &end).high;

    wide object = argument->value, object_size = walk->launch->loop->kernel->arguments[access->argument].object_size;
    if (object_size > 0 && bytes.low < object) bytes.low = object;
    if (object_size > 0 && bytes.high > object + object_size) bytes.high = object + object_size;
    if (walk->set.empty || walk->set.too_hard || bytes.low >= bytes.high) return NULL;
    if (object == 0 || bytes.low <= 0 || bytes.high > INTPTR_MAX)
        return "a pointer that it may use is null or out of range";

    struct byte_range range = {(uintptr_t)bytes.low, (uintptr_t)bytes.high};
    if (access->flags & SPAR_READ) argument->read = bytes_hull(argument->read, range);
    if (access->flags & SPAR_WRITE)
        note_write(argument, range,
                   (access->flags & SPAR_CERTAIN) && linear_is_constant(size) &&
                       is_dense(walk, address, size->constant));
    return NULL;
}

static void fetch(struct walk *walk, const struct spar_access *access) {
    const struct spar_argument *described = &walk->launch->loop->kernel->arguments[access->argument];
    struct launch_argument *arguments = walk->launch->arguments, *argument = &arguments[access->argument];
    uintptr_t address = (uintptr_t)polyhedron_range(&walk->set, walk_value(walk, access->address)).low;
    if (walk->set.empty || walk->set.too_hard || arguments[described->base].value == 0) return;
    argument->fetched = (struct byte_range){address, address + described->size};
    memcpy(&argument->value, (const void *)address, described->size);
}

static const char *note_access(struct walk *walk, const struct spar_access *access) {
    walk_first_piece(walk);
    for (int pieces = 0; pieces < MAX_PIECES; pieces++) {
        if (walk_holds(walk, access->condition) && !walk->set.empty) {
            const char *trouble = NULL;
            if (access->flags & SPAR_FETCH)
                fetch(walk, access);
            else
                trouble = note_piece(walk, access);
            if (trouble) return trouble;
        }
        if (walk->set.too_hard) return too_hard;
        if (!walk_next_piece(walk)) return NULL;
    }
    return too_hard;
}

/* A fetched value stands for the whole run only if no other pointer lets the loop change it.  */
static bool may_overwrite_fetched(const struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    for (int64_t i = 0; i < kernel->argument_count; i++) {
        struct byte_range fetched = launch->arguments[i].fetched;
        for (int64_t j = 0; bytes_in(fetched) && j < kernel->argument_count; j++)
            if (j != kernel->arguments[i].base && bytes_overlap(fetched, launch->arguments[j].written)) return true;
    }
    return false;
}

const char *find_ranges(const struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct walk *walk = walk_create(launch);
    if (!walk) return "memory is short";
    const char *trouble = NULL;
    for (int64_t i = 0; i < kernel->access_count && !trouble; i++) trouble = note_access(walk, &kernel->accesses[i]);
    free(walk);
    if (!trouble && may_overwrite_fetched(launch)) trouble = "it may overwrite a value that all its iterations read";
    return trouble;
}
