#include "summaries/outside.h"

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

struct outside_effects outside_effects_in(struct body *region) {
    struct outside_effects effects = {0};
    decode_body(region);
    int32_t parts = 0, part = 0;
    LIST_EACH (operation, &region->operations)
        parts += operation->code == OP_PART;
    LIST_EACH (operation, &region->operations) {
        /* The last part stands for the loop's copies. */
        if (operation->code != OP_PART || ++part == parts)
            continue;
        unsigned flags = flags_of_part(region, part);
        if (flags & BODY_MAY_LEAVE)
            effects.last_leaver = (unsigned)part - 1;
        if (!(operation->flags & OP_IS_SERIAL))
            continue;
        effects.changes_files |= part > 1 && flags & BODY_CHANGES_FILES;
        if (!effects.inline_reader && flags & BODY_READS_INLINE)
            effects.inline_reader = (uint8_t)MIN(part, UINT8_MAX);
        if (!effects.inline_printer && flags & BODY_PRINTS_INLINE)
            effects.inline_printer = (uint8_t)MIN(part, UINT8_MAX);
    }
    return effects;
}
