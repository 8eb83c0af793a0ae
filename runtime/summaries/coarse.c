/* The summary of a function that is past its budget, in time that is linear in the code that it can reach.

   It may read all that its parameters lead to, and write that unless they are const.  It may touch each global that
   the code names, and what that leads to.  Any pointer that it returns or stores may lead into any of those. */
#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/frame.h"

enum use_flag { IS_VISITED = 1, IS_READ = 2, IS_WRITTEN = 4, IS_FOLLOWED = 8 };

struct use {
    unsigned flags;
    const struct body *body; /* with `operation`, a place that shows it */
    const struct operation *operation;
};

struct search {
    struct solver *solver;
    struct use *uses; /* by symbol number */
    LIST_OF(struct symbol *) found;
};

static void note_use(struct search *search, struct symbol *symbol, unsigned flags, const struct body *body,
                     const struct operation *operation) {
    if (!symbol)
        return;
    struct use *use = &search->uses[symbol->number];
    if (!use->flags)
        LIST_APPEND(&search->found, symbol);
    if (operation &&
        (!use->operation || (operation->line && (!use->operation->line || (flags & ~use->flags & IS_WRITTEN))))) {
        use->body = body;
        use->operation = operation;
    }
    use->flags |= flags | IS_VISITED;
}

/* `held` has, for each value, the global that it points into.  `place` is the nearest operation that has a line. */
static void scan_operation(struct search *search, const struct body *body, const struct operation *operation,
                           const struct operation *place, struct symbol **held) {
    const unsigned anything = IS_READ | IS_WRITTEN | IS_FOLLOWED;
    struct symbol *global = held[operation->value];
    switch (operation->code) {
    case OP_ADDRESS:
        held[operation->result] = symbol_in(body, operation->symbol);
        break;
    case OP_MOVE:
        if (!held[operation->result])
            held[operation->result] = global;
        else if (held[operation->result] != global)
            note_use(search, global, anything, body, place);
        break;
    case OP_LOAD:
        if (operation->type)
            note_use(search, global, IS_FOLLOWED, body, place);
        break;
    case OP_READ:
        note_use(search, global, IS_READ, body, place);
        break;
    case OP_WRITE:
    case OP_FREE:
        note_use(search, global, IS_WRITTEN, body, place);
        break;
    case OP_STORE:
        note_use(search, held[operation->other], anything, body, place);
        break;
    case OP_ARGUMENT:
        if (!(operation->flags & OP_IS_NUMBER))
            note_use(search, global, anything, body, place);
        break;
    case OP_CALL:
        if (!(operation->flags & OP_IS_QUIET))
            note_use(search, symbol_in(body, operation->symbol), 0, NULL, NULL);
        break;
    }
}

static void scan_function(struct search *search, struct symbol *function) {
    if (is_shared_function(search->solver, function))
        return;
    LIST_EACH (target, &function->targets)
        note_use(search, *target, 0, NULL, NULL);
    const struct body *body = body_of(function);
    if (!body)
        return;
    struct symbol **held = calloc(body->value_count + (size_t)1, sizeof *held);
    if (!held)
        fatal("out of memory");
    const struct operation *place = body->operations.items;
    for (int pass = 0; pass < 2; pass++) /* the second sees what comes round a loop */
        LIST_EACH (operation, &body->operations) {
            if (operation->line)
                place = operation;
            scan_operation(search, body, operation, place, held);
        }
    free(held);
}

static void add_access(struct summary *summary, struct object *object, bool writes, const struct use *use) {
    struct access access = {.kind = writes ? OP_WRITE : OP_READ,
                            .place = somewhere_in(start_of(object)),
                            .body = use->body,
                            .operation = use->operation,
                            .statement = use->operation};
    LIST_APPEND(&summary->accesses, access);
}

static void add_target(address_set *targets, struct object *object, uint32_t flags) {
    struct address target = somewhere_in(start_of(object));
    target.flags = flags;
    add_address(targets, target);
}

/* Each call writes all of its globals, so a pointer into one of them races whenever one into another would. */
static void add_globals(struct search *search, struct summary *summary, address_set *targets) {
    struct object *lent = NULL;
    LIST_EACH (each, &search->found) {
        struct symbol *global = *each;
        const struct use *use = &search->uses[global->number];
        if (global->kind != SYMBOL_VARIABLE && global->kind != SYMBOL_STATE && global->kind != SYMBOL_THREAD_LOCAL)
            continue;
        struct object *object = symbol_object(search->solver, global, 0);
        if (use->flags & (IS_READ | IS_WRITTEN))
            add_access(summary, object, use->flags & IS_WRITTEN, use);
        if ((use->flags & IS_FOLLOWED) && (global->flags & SYMBOL_HOLDS_POINTERS))
            add_access(summary, reachable_object(search->solver, object), true, use);
        if (global->kind != SYMBOL_VARIABLE || !(use->flags & IS_FOLLOWED) || (lent && !lent->parent))
            continue;
        lent = use->flags & IS_WRITTEN ? object : reachable_object(search->solver, object);
    }
    if (lent)
        add_target(targets, lent, 0);
}

static void add_stores(struct summary *summary, struct object *holder, const address_set *targets) {
    LIST_EACH (target, targets)
        LIST_APPEND(&summary->stores,
                    (struct stored_pointer){.holder = holder, .bytes = WHOLE_OBJECT, .value = *target});
}

static void add_parameters(struct solver *solver, const struct body *body, struct summary *summary,
                           address_set *targets) {
    LIST_OF(struct object *) holders = {0};
    LIST_EACH (operation, &body->operations) {
        if (operation->code != OP_PARAMETER || !operation->type)
            continue;
        bool is_const = operation->other < 64 && (body->const_parameters >> operation->other & 1);
        struct object *near = parameter_object(solver, body, operation->other, operation->type);
        struct object *far = reachable_object(solver, near);
        struct use use = {.body = body, .operation = operation};
        add_access(summary, near, !is_const, &use);
        add_access(summary, far, !is_const, &use);
        add_target(targets, near, is_const ? IS_CONST : 0);
        add_target(targets, far, is_const ? IS_CONST : 0);
        if (!is_const && (operation->flags & OP_HOLDS_POINTERS))
            LIST_APPEND(&holders, near);
    }
    LIST_EACH (holder, &holders)
        add_stores(summary, *holder, targets);
    free(holders.items);
}

void summarize_coarsely(struct solver *solver, struct symbol *function, struct summary *summary) {
    struct search search = {.solver = solver, .uses = calloc(solver->program->symbols.count + 1, sizeof *search.uses)};
    if (!search.uses)
        fatal("out of memory");
    note_use(&search, function, 0, NULL, NULL);
    for (size_t next = 0; next < search.found.count; next++) {
        struct symbol *symbol = search.found.items[next];
        if (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_SIGNATURE)
            scan_function(&search, symbol);
    }
    const struct body *body = body_of(function);
    summary->stores.count = 0;
    summary->accesses.count = 0;
    address_set targets = {0};
    if (body->operations.count)
        add_target(&targets, heap_object(solver, body->operations.items, NULL, true), 0);
    add_globals(&search, summary, &targets);
    add_parameters(solver, body, summary, &targets);
    LIST_EACH (operation, &body->operations)
        if (operation->code == OP_RESULT)
            add_stores(summary, result_object(solver), &targets);
    free(targets.items);
    free(search.found.items);
    free(search.uses);
}
