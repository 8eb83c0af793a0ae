#include "summaries/outside.h"
#include "summaries/races.h"

#include <stdlib.h>
#include <sys/param.h>
#include <string.h>

enum { WORST = BODY_MAY_LEAVE | BODY_CHANGES_FILES, INLINE_USES = BODY_READS_INLINE | BODY_PRINTS_INLINE };

struct search {
    const struct unit *own_unit; /* whose calls of getc_unlocked the compiler has kept */
    struct map visited;
    LIST_OF(struct symbol *) pending;
};

static void visit(struct search *search, struct symbol *function) {
    if (!(*map_at(&search->visited, function->number, 0))++)
        LIST_APPEND(&search->pending, function);
}

/* Part 0 stands for a whole function. */
static void visit_calls(struct search *search, const struct body *body, int32_t part) {
    LIST_EACH (operation, &body->operations)
        if (operation->code == OP_CALL && operation->part == part)
            visit(search, symbol_in(body, operation->symbol));
}

/* Of the functions that the search has not seen before. */
static unsigned flags_of_pending(struct search *search) {
    unsigned flags = 0;
    while (search->pending.count) {
        struct symbol *function = search->pending.items[--search->pending.count];
        LIST_EACH (target, &function->targets)
            visit(search, *target);
        if (function->targets.count)
            continue;
        struct body *body = body_of(function);
        flags |= !body ? WORST : body->unit == search->own_unit ? body->flags & ~INLINE_USES : body->flags;
        if (body)
            visit_calls(search, body, 0);
    }
    return flags;
}

/* Parts are counted from 1 here. */
static unsigned flags_of_part(const struct body *region, int32_t part) {
    struct search search = {.own_unit = region->unit};
    visit_calls(&search, region, part);
    unsigned flags = flags_of_pending(&search);
    free(search.pending.items);
    map_release(&search.visited);
    return flags;
}

/* The first function without a summary that a part may call, other than through one that a clause names. */
static const struct symbol *library_called_by(const struct body *region, int32_t part, bool counts_system) {
    struct search search = {0};
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_SHARE && operation->symbol)
            *map_at(&search.visited, symbol_in(region, operation->symbol)->number, 0) = true;
    visit_calls(&search, region, part);
    const struct symbol *found = NULL;
    while (search.pending.count && !found) {
        struct symbol *function = search.pending.items[--search.pending.count];
        LIST_EACH (target, &function->targets)
            visit(&search, *target);
        const struct body *body = function->targets.count ? NULL : body_of(function);
        if (body && body->kind == BODY_FUNCTION)
            visit_calls(&search, body, 0);
        else if (!function->targets.count && (counts_system || !body || !(body->flags & BODY_IS_FROM_SYSTEM)))
            found = function;
    }
    free(search.pending.items);
    map_release(&search.visited);
    return found;
}

static void find_serial_parts(struct program *program, struct body *region, struct outside_effects *effects) {
    int32_t part = 0, callers = 0;
    uint64_t in_doubt = 0;
    LIST_EACH (operation, &region->operations) {
        if (operation->code != OP_PART)
            continue;
        const struct symbol *library = library_called_by(region, ++part, false);
        if (library && ++callers == 2)
            effects->library_in_two_parts = strdup(library->name);
        if (operation->flags & OP_IS_UNVOUCHED)
            *(library || library_called_by(region, part, true) ? &effects->serial_parts : &in_doubt) |=
                SPAR_PART_BIT(part - 1);
    }
    if (in_doubt)
        effects->serial_parts |= find_racing_parts(program, region);
}

struct outside_effects outside_effects_in(struct program *program, struct body *region) {
    struct outside_effects effects = {0};
    decode_body(region);
    int32_t parts = 0, part = 0;
    bool may_check = false;
    LIST_EACH (operation, &region->operations)
        parts += operation->code == OP_PART;
    LIST_EACH (operation, &region->operations) {
        /* The last part stands for the loop's copies. */
        if (operation->code != OP_PART || ++part == parts)
            continue;
        unsigned flags = flags_of_part(region, part);
        uint64_t bit = SPAR_PART_BIT(part - 1);
        bool is_sink = part == parts - 1 && operation->flags & OP_IS_SERIAL;
        effects.leaving_parts |= flags & BODY_MAY_LEAVE ? bit : 0;
        effects.printing_parts |= flags & BODY_PRINTS ? bit : 0;
        effects.inline_readers |= flags & BODY_READS_INLINE ? bit : 0;
        effects.inline_printers |= flags & BODY_PRINTS_INLINE && !is_sink ? bit : 0;
        effects.changes_files |= operation->flags & OP_IS_SERIAL && part > 1 && flags & BODY_CHANGES_FILES;
        may_check |= flags & BODY_CHECKS_OUTPUT && !is_sink;
    }
    effects.checking_parts = may_check ? find_checking_parts(program, region) : 0;
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_REGION && operation->flags & OP_IS_UNVOUCHED)
            find_serial_parts(program, region, &effects);
    return effects;
}
