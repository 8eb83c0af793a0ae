#include "summaries/callees.h"

#include <stdlib.h>

void visit_callee(struct callee_search *search, struct symbol *function) {
    if (!(*map_at(&search->visited, function->number, 0))++)
        LIST_APPEND(&search->pending, function);
}

void visit_calls(struct callee_search *search, const struct body *body, int32_t part) {
    LIST_EACH (operation, &body->operations)
        if (operation->code == OP_CALL && operation->part == part)
            visit_callee(search, symbol_in(body, operation->symbol));
}

const struct body *take_pending(struct callee_search *search) {
    static const struct body nothing = {.kind = BODY_FUNCTION};
    struct symbol *function = search->pending.items[--search->pending.count];
    LIST_EACH (target, &function->targets)
        visit_callee(search, *target);
    return function->targets.count ? &nothing : body_of(function);
}

void release_search(struct callee_search *search) {
    free(search->pending.items);
    map_release(&search->visited);
}
