/* The guard for a call into another file: its summary says what must come back from the device.  */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/peek.h"
#include "core/sanitizer.h"
#include "footprints/link.h"
#include "loop/objects.h"
#include "marshal/statics.h"
#include "memory/allocator.h"
#include "memory/remote.h"
#include "summaries/loaded.h"
#include "summaries/solver.h"
#include "summaries/outside.h"

enum { MOST_STEPS = 4, IS_VARIABLE = -1, IS_ANYWHERE = -2 };

static const struct budget BUDGET = {.component = 1 << 20, .total = 4 << 20};

/* Bytes behind an argument or in a variable, or behind pointers that are loaded from there.  */
struct touched {
    int argument;
    struct byte_range variable;
    int32_t steps[MOST_STEPS]; /* the offsets of those pointers */
    unsigned step_count;
    struct bytes bytes;
    bool writes, frees, is_stream;
};

struct callee {
    unsigned flags; /* body_flags, of all that it calls */
    LIST_OF(struct touched) touched;
};

/* Returns false for memory that no kernel can have.  */
static bool trace(const struct object *object, struct touched *way) {
    if (object->kind == OBJECT_PARAMETER) {
        way->argument = object->number;
    } else if (object->kind == OBJECT_SYMBOL) {
        const struct symbol *variable = object->symbol;
        way->variable.begin = address_of_variable(variable);
        way->variable.end = way->variable.begin + (variable->place ? variable->place->size : 0);
        way->argument = variable->kind == SYMBOL_VARIABLE && way->variable.begin && bytes_in(way->variable)
                            ? IS_VARIABLE
                            : IS_ANYWHERE;
        bool is_gone = variable->place && distance_of(variable->place) == PLACE_IS_GONE && !way->variable.begin;
        return variable->kind != SYMBOL_STATE && variable->kind != SYMBOL_CONSTANT && !is_gone;
    } else if (object->parent) {
        bool is_one = object->kind == OBJECT_POINTEE && object->bytes.high - object->bytes.low == sizeof(void *);
        if (!trace(object->parent, way) || !is_one || way->step_count == MOST_STEPS)
            way->argument = IS_ANYWHERE;
        else
            way->steps[way->step_count++] = object->bytes.low;
    } else {
        way->argument = IS_ANYWHERE;
        return object->is_opaque;
    }
    return true;
}

static void read_summary(struct program *program, struct symbol *function, struct callee *callee) {
    struct solver solver;
    start_solver(&solver, program, BUDGET);
    const struct summary *summary = summary_of(&solver, function);
    const struct body *body = body_of(function);
    callee->flags |= summary->is_coarse ? BODY_HAS_HIDDEN_EFFECTS : 0;
    LIST_EACH (access, &summary->accesses) {
        struct touched way = {.bytes = access->place.bounds,
                              .writes = access->kind != OP_READ,
                              .frees = access->kind == OP_FREE,
                              .is_stream = access->operation->flags & (OP_IS_PRINT | OP_IS_OUTPUT)};
        if (way.frees)
            way.bytes = WHOLE_OBJECT;
        if (!trace(access->place.base, &way))
            continue;
        if ((body->flags & BODY_IS_VARIADIC) && way.argument + 1 >= (int)body->parameter_count)
            way.argument = IS_ANYWHERE;
        LIST_APPEND(&callee->touched, way);
    }
    release_solver(&solver);
}

/* Threads that come at once each do the work.  */
static const struct callee *callee_of(struct spar_host_callee *called) {
    void *known = __atomic_load_n(&called->state, __ATOMIC_ACQUIRE);
    if (!known) {
        struct callee *made = calloc(1, sizeof *made);
        if (!made)
            fatal("out of memory");
        struct program program = read_loaded_program();
        struct symbol *function = find_symbol(&program, called->key);
        made->flags = function ? flags_of_callees(function) : BODY_HAS_HIDDEN_EFFECTS;
        if (!(made->flags & BODY_HAS_HIDDEN_EFFECTS))
            read_summary(&program, function, made);
        release_program(&program);
        announce_release(&called->state);
        if (__atomic_compare_exchange_n(&called->state, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return made;
        free(made->touched.items);
        free(made);
    }
    announce_acquire(&called->state);
    return known;
}

/* For a string, which has no symbol.  */
static bool find_segment(uintptr_t pointer, struct byte_range *found) {
    struct variable unnamed;
    if (!find_static_variable(pointer, &unnamed))
        return false;
    *found = (struct byte_range){unnamed.segment_start, unnamed.segment_end};
    return true;
}

/* Returns false if it may be anywhere.  The callee need not follow these pointers, so they may be wild.  */
static bool guard_touched(const struct touched *way, const uintptr_t *arguments, size_t count) {
    if (way->argument == IS_ANYWHERE || way->argument >= (int)count ||
        (way->argument >= 0 && arguments[way->argument] == SPAR_NO_POINTER))
        return false;
    uintptr_t pointer = way->argument == IS_VARIABLE ? way->variable.begin : arguments[way->argument];
    for (unsigned i = 0; pointer && i < way->step_count; i++) {
        spar_host_access(pointer + way->steps[i], sizeof pointer, SPAR_HOST_READS);
        pointer = spar_peek(pointer + way->steps[i], sizeof pointer, false);
    }
    if (!pointer)
        return true;
    if (way->is_stream)
        return pointer == (uintptr_t)stdout || pointer == (uintptr_t)stderr;
    struct byte_range range = {pointer + way->bytes.low, pointer + way->bytes.high};
    if (way->bytes.low <= -NO_BOUND / 2 || way->bytes.high >= NO_BOUND / 2) {
        range = way->variable;
        enum enclosure kind =
            way->argument == IS_VARIABLE && !way->step_count ? LASTING_OBJECT : find_object(pointer, &range);
        if (kind == UNKNOWN_OBJECT && find_segment(pointer, &range))
            kind = LASTING_OBJECT;
        if (kind < LASTING_OBJECT)
            return kind == NO_OBJECT;
        if (way->frees)
            range = (struct byte_range){range.begin - bytes_between_blocks(), range.end + bytes_between_blocks()};
    }
    spar_host_access(range.begin, bytes_in(range), way->writes ? SPAR_HOST_WRITES : SPAR_HOST_READS);
    return true;
}

int spar_host_calls(struct spar_host_callee *called, const uintptr_t *arguments) {
    int saved_errno = errno;
    const struct callee *callee = has_data_elsewhere() ? callee_of(called) : NULL;
    bool may_read_all = false, may_write_all = !callee || (callee->flags & BODY_HAS_HIDDEN_EFFECTS);
    for (size_t i = 0; !may_write_all && i < callee->touched.count; i++)
        if (!guard_touched(&callee->touched.items[i], arguments, called->argument_count))
            *(callee->touched.items[i].writes ? &may_write_all : &may_read_all) = true;
    if (may_read_all || may_write_all)
        spar_host_access_all(may_write_all ? SPAR_HOST_WRITES : SPAR_HOST_READS);
    if (!may_write_all && (callee->flags & BODY_PRINTS))
        spar_host_uses_stream(0, SPAR_HOST_WRITES);
    if (!may_write_all && (callee->flags & BODY_READS_CLOCK))
        spar_host_waits();
    errno = saved_errno;
    return has_data_elsewhere();
}
