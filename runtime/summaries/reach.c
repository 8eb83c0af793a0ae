/* Which bytes behind an argument a function of the loaded program reads and writes. */
#include "summaries/reach.h"

#include "summaries/objects.h"

/* A small share of what a link allows. */
static const struct budget BUDGET = {.component = 2 << 20, .total = 16 << 20};

static bool is_asked_for(const struct object *object, const struct spar_callee_reach *asked) {
    if (asked->member >= 0) {
        if (object->kind != OBJECT_POINTEE || object->bytes.low > asked->member || object->bytes.high <= asked->member)
            return false;
        object = object->parent;
    }
    return object->kind == OBJECT_PARAMETER && object->number == asked->argument;
}

/* Where the end is unknown, the type's size stands in for it. */
static void widen(struct spar_byte_range *range, struct bytes bytes, ptrdiff_t type_size) {
    ptrdiff_t low = bytes.low <= -NO_BOUND / 2 ? 0 : bytes.low;
    ptrdiff_t high = bytes.high >= NO_BOUND / 2 ? (low < type_size ? type_size : low + 1) : bytes.high;
    bool is_empty = range->low == range->high;
    range->low = is_empty || low < range->low ? low : range->low;
    range->high = is_empty || high > range->high ? high : range->high;
}

void read_callee_reach(struct program *program, struct spar_callee_reach *asked) {
    struct symbol *function = find_symbol(program, asked->key);
    const struct body *body = function ? body_of(function) : NULL;
    if (!body || body->kind != BODY_FUNCTION)
        return;
    struct solver solver;
    start_solver(&solver, program, BUDGET);
    const struct summary *summary = summary_of(&solver, function);
    if (!summary->is_coarse) {
        asked->read = (struct spar_byte_range){0};
        asked->written = (struct spar_byte_range){0};
    }
    LIST_EACH (access, &summary->accesses)
        if (!summary->is_coarse && !(access->place.flags & IS_LOCKED) && is_asked_for(access->place.base, asked))
            widen(access->kind == OP_READ ? &asked->read : &asked->written, access->place.bounds, asked->type_size);
    release_solver(&solver);
}
