#include "summaries/outside.h"
#include "summaries/races.h"

#include <stdlib.h>
#include <sys/param.h>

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
        for (size_t i = 0; body && i < body->operations.count; i++)
            if (body->operations.items[i].code == OP_CALL)
                visit(search, symbol_in(body, body->operations.items[i].symbol));
    }
    return flags;
}

/* Parts are counted from 1 here. */
static unsigned flags_of_part(const struct body *region, int32_t part) {
    struct search search = {.own_unit = region->unit};
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_CALL && operation->part == part)
            visit(&search, symbol_in(region, operation->symbol));
    unsigned flags = flags_of_pending(&search);
    free(search.pending.items);
    map_release(&search.visited);
    return flags;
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
    return effects;
}
