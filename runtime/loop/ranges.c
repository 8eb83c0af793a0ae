#include "loop/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "loop/fills.h"
#include "loop/footprint.h"
#include "loop/fusion.h"
#include "loop/objects.h"
#include "loop/pieces.h"

/* Keeps a body with very many guards from costing more than it could gain.  */
enum { MAX_PIECES = 4096 };

static const char too_hard[] = "its subscripts and guards are too intricate to bound";

struct range_finder {
    const struct launch *launch;
    struct walk *walk;
    struct fills fills;
    unsigned fetches;
};

static bool fits_address(wide number) {
    return number >= -INTPTR_MAX && number <= INTPTR_MAX;
}

struct cell cell_of(struct walk *walk, const struct linear *address, const struct linear *size) {
    struct cell cell = {.kind = CELL_REGULAR};
    struct linear rest = *address;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++) {
        int variable = walk->counters[d].width - 1;
        if (variable < 0 || variable >= rest.width)
            continue;
        if (!fits_address(rest.coefficient[variable]))
            cell.kind = CELL_IRREGULAR;
        cell.stride[d] = (int64_t)rest.coefficient[variable];
        rest.coefficient[variable] = 0;
    }
    struct interval bytes = polyhedron_estimate(&walk->set, &rest);
    bytes.high += polyhedron_estimate(&walk->set, size).high;
    if (!fits_address(bytes.low) || !fits_address(bytes.high))
        cell.kind = CELL_IRREGULAR;
    cell.begin = (int64_t)bytes.low;
    cell.end = (int64_t)bytes.high;
    return cell;
}

static const char *note_piece(struct range_finder *finder, const struct spar_access *access) {
    struct walk *walk = finder->walk;
    struct launch_argument *argument = &walk->launch->arguments[access->argument];
    const struct linear *address = walk_value(walk, access->address), *size = walk_value(walk, access->size);
    struct linear end = *address;
    polyhedron_accumulate(&walk->set, &end, 1, size);
    struct interval bytes = polyhedron_range(&walk->set, address);
    bytes.high = linear_is_constant(size) ? bytes.high + size->constant : polyhedron_range(&walk->set, &end).high;
    struct interval unclipped = bytes;

    wide object = argument->value, object_size = walk->launch->loop->kernel->arguments[access->argument].object_size;
    if (object_size > 0 && bytes.low < object)
        bytes.low = object;
    if (object_size > 0 && bytes.high > object + object_size)
        bytes.high = object + object_size;
    if (walk->set.empty || walk->set.too_hard || bytes.low >= bytes.high)
        return NULL;
    if ((object == 0 && !(access->flags & SPAR_POINTERS)) || bytes.low <= 0 || bytes.high > INTPTR_MAX)
        return "a pointer that it may use is null or out of range";

    struct byte_range range = {(uintptr_t)bytes.low, (uintptr_t)bytes.high};
    if (walk->launch->footprint) {
        struct lattice lattice;
        wide most_bytes = polyhedron_estimate(&walk->set, size).high;
        bool is_regular = fits_address(most_bytes) && find_lattice(&walk->set, address, (size_t)most_bytes, &lattice);
        footprint_add(walk->launch->footprint, access->flags, range, is_regular ? &lattice : NULL);
    }
    if (access->flags & SPAR_POINTERS)
        argument->pointers = bytes_hull(argument->pointers, range);
    argument->cell = cells_joined(argument->cell, cell_of(walk, address, size));
    if (access->flags & SPAR_READ)
        argument->use.read = bytes_hull(argument->use.read, range);
    if (!(access->flags & SPAR_WRITE))
        return NULL;
    argument->use.written = bytes_hull(argument->use.written, range);
    if ((access->flags & SPAR_CERTAIN) && linear_is_constant(size) && size->constant > 0 &&
        bytes.low == unclipped.low && bytes.high == unclipped.high)
        fills_add(&finder->fills, (int)access->argument, &walk->set, address, (size_t)size->constant);
    return NULL;
}

static const char *note_object(const struct launch *launch, const struct spar_access *access) {
    struct launch_argument *argument = &launch->arguments[access->argument];
    enum enclosure kind = bytes_in(argument->object) ? LASTING_OBJECT : find_object(argument->value, &argument->object);
    if (kind < LASTING_OBJECT)
        return explain_no_object(launch->loop->kernel->arguments[access->argument].name);
    argument->is_on_stack |= kind == STACK_OBJECT;
    argument->cell.kind = CELL_IRREGULAR;
    if (access->flags & SPAR_READ)
        argument->use.read = bytes_hull(argument->use.read, argument->object);
    if (access->flags & SPAR_WRITE)
        argument->use.written = bytes_hull(argument->use.written, argument->object);
    return NULL;
}

bool fetch_value(const struct launch *launch, struct launch_argument *argument) {
    if (is_written_earlier(launch, argument->fetched))
        return false;
    spar_host_access(argument->fetched.begin, bytes_in(argument->fetched), SPAR_HOST_READS);
    memcpy(&argument->value, (const void *)argument->fetched.begin, bytes_in(argument->fetched));
    return true;
}

static const char *fetch(struct range_finder *finder, const struct spar_access *access) {
    struct walk *walk = finder->walk;
    const struct spar_argument *described = &walk->launch->loop->kernel->arguments[access->argument];
    struct launch_argument *arguments = walk->launch->arguments, *argument = &arguments[access->argument];
    uintptr_t address = (uintptr_t)polyhedron_range(&walk->set, walk_value(walk, access->address)).low;
    if (walk->set.empty || walk->set.too_hard || arguments[described->base].value == 0 || argument->fetch_number)
        return NULL;
    argument->fetched = (struct byte_range){address, address + described->size};
    argument->fetch_number = ++finder->fetches;
    return fetch_value(walk->launch, argument) ? NULL : "it needs a value from the loop before it";
}

static const char *note_access(struct range_finder *finder, const struct spar_access *access) {
    struct walk *walk = finder->walk;
    walk_first_piece(walk);
    for (int pieces = 0; pieces < MAX_PIECES; pieces++) {
        if (walk_holds(walk, access->condition) && !walk->set.empty) {
            if (access->flags & SPAR_UNSEEN_CALL)
                return "it calls through a pointer to a function that its kernel lacks";
            if (access->flags & SPAR_ENCLOSING)
                return note_object(finder->launch, access);
            const char *trouble = access->flags & SPAR_FETCH ? fetch(finder, access) : note_piece(finder, access);
            if (trouble)
                return trouble;
        }
        if (walk->set.too_hard)
            return too_hard;
        if (!walk_next_piece(walk))
            return NULL;
    }
    return too_hard;
}

/* Of a formula that is the same in every iteration; 0 if it is negative.  */
static size_t amount(struct walk *walk, int64_t formula) {
    walk_first_piece(walk);
    wide value = walk_value(walk, formula)->constant;
    return value < 0 || walk->set.empty ? 0 : value > INTPTR_MAX ? INTPTR_MAX : (size_t)value;
}

static void note_atomic(struct range_finder *finder, const struct spar_access *access) {
    struct launch_argument *argument = &finder->launch->arguments[access->argument];
    unsigned size = (unsigned)(access->flags >> SPAR_ATOMIC_SIZE_SHIFT);
    if (!(access->flags & SPAR_ATOMIC) || !(access->flags & SPAR_WRITE))
        return;
    if (size > argument->atomic_size)
        argument->atomic_size = size;
    argument->does_more_than_add |= !(access->flags & SPAR_ADDS);
}

static void note_sizes(struct range_finder *finder) {
    const struct spar_kernel *kernel = finder->launch->loop->kernel;
    struct launch_argument *arguments = finder->launch->arguments;
    for (int64_t i = 0; i < kernel->storage_count; i++)
        arguments[kernel->storage[i].argument].size = amount(finder->walk, kernel->storage[i].size);
    for (int64_t i = 0; i < kernel->rows_count; i++)
        arguments[kernel->rows[i].argument].size = amount(finder->walk, kernel->rows[i].size);
}

bool may_overwrite_fetched(const struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    for (int64_t i = 0; i < kernel->argument_count; i++) {
        struct byte_range fetched = launch->arguments[i].fetched;
        for (int64_t j = 0; bytes_in(fetched) && j < kernel->argument_count; j++)
            if (j != kernel->arguments[i].base && bytes_overlap(fetched, launch->arguments[j].use.written))
                return true;
    }
    return false;
}

const char *find_ranges(const struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct range_finder finder; /* no initializer: it would clear every unused lattice */
    finder.launch = launch;
    finder.fills.count = finder.fetches = 0;
    if (!(finder.walk = walk_create(launch, kernel->arguments, kernel->formulas, kernel->formula_count)))
        return "memory is short";
    const char *trouble = NULL;
    for (int64_t i = 0; i < kernel->access_count && !trouble; i++) {
        if (launch->footprint && !is_in_footprint(launch->loop, &kernel->accesses[i]))
            continue;
        trouble = note_access(&finder, &kernel->accesses[i]);
        note_atomic(&finder, &kernel->accesses[i]);
    }
    if (!trouble)
        note_sizes(&finder);
    if (!trouble && launch->footprint)
        footprint_add_fills(launch->footprint, &finder.fills);
    free(finder.walk);
    for (int i = 0; i < kernel->argument_count; i++)
        if (!launch->arguments[i].atomic_size)
            launch->arguments[i].use.filled = fills_longest(&finder.fills, i);
    if (!trouble && may_overwrite_fetched(launch))
        trouble = "it may overwrite a value that all its iterations read";
    return trouble;
}
