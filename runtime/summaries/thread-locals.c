#include "summaries/thread-locals.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/callees.h"

/* What one function does to a variable itself.  Those of several functions are joined by `or`. */
enum use_flag {
    READS = 1,
    WRITES = 2,
    UPDATES = 4, /* it does both, and the variable holds no pointer */
    SETS = 8,    /* it stores a value that is no constant, and reads none */
    ONLY_READS = 16,
    IS_FOREIGN = 32 /* the function is in another file than the region */
};

struct uses {
    struct map flags; /* by symbol number */
    LIST_OF(const struct symbol *) variables;
};

static void add_use(struct uses *uses, const struct symbol *variable, unsigned flags) {
    size_t *known = map_at(&uses->flags, variable->number, 0);
    if (!*known)
        LIST_APPEND(&uses->variables, variable);
    *known |= flags;
}

static unsigned flags_of(const struct uses *uses, const struct symbol *variable) {
    return (unsigned)map_get(&uses->flags, variable->number, 0);
}

static void release_uses(struct uses *uses) {
    map_release(&uses->flags);
    free(uses->variables.items);
}

/* An address that is handed on may be used in any way. */
static void scan_operation(const struct body *body, const struct operation *operation, const struct symbol **held,
                           struct uses *uses) {
    const struct symbol *variable = held[operation->code == OP_STORE ? operation->other : operation->value];
    if (operation->code == OP_ADDRESS && symbol_in(body, operation->symbol)->kind == SYMBOL_THREAD_LOCAL)
        held[operation->result] = symbol_in(body, operation->symbol);
    else if (operation->code == OP_MOVE && variable)
        held[operation->result] = variable;
    else if (operation->code == OP_READ && variable)
        add_use(uses, variable, READS);
    else if (operation->code == OP_WRITE && variable)
        add_use(uses, variable, WRITES | (operation->flags & OP_SETS_CONSTANT ? 0 : SETS));
    else if ((operation->code == OP_ARGUMENT || operation->code == OP_STORE) && variable)
        add_use(uses, variable, READS | WRITES);
}

static void scan_function(const struct body *body, const struct body *region, struct uses *uses) {
    const struct symbol **held = calloc(body->value_count + (size_t)1, sizeof *held);
    if (!held)
        fatal("out of memory");
    struct uses own = {0};
    LIST_EACH (operation, &body->operations)
        scan_operation(body, operation, held, &own);
    LIST_EACH (variable, &own.variables) {
        unsigned flags = flags_of(&own, *variable);
        if (flags & READS && flags & WRITES)
            flags = READS | WRITES | ((*variable)->flags & SYMBOL_HOLDS_POINTERS ? 0 : UPDATES);
        add_use(uses, *variable,
                flags | (flags & WRITES ? 0 : ONLY_READS) | (body->unit != region->unit ? IS_FOREIGN : 0));
    }
    release_uses(&own);
    free(held);
}

/* Leaves out the functions that `skipped` has visited. */
static struct uses scan_pending(struct callee_search *search, const struct body *region, const struct map *skipped) {
    struct uses uses = {0};
    while (search->pending.count) {
        const struct symbol *function = search->pending.items[search->pending.count - 1];
        const struct body *body = take_pending(search);
        if (body)
            visit_calls(search, body, 0);
        if (body && !(skipped && map_get(skipped, function->number, 0)))
            scan_function(body, region, &uses);
    }
    return uses;
}

/* Any function may be called if there is no main, or if that always exits and so has no summary. */
static struct uses scan_other_code(struct program *program, const struct body *region, const struct map *skipped) {
    struct callee_search search = {0};
    struct symbol *start = find_symbol(program, key_of_name("main"));
    const struct body *main_body = start ? body_of(start) : NULL;
    bool is_anywhere = !main_body || !main_body->operations.count;
    visit_calls(&search, region, 0);
    LIST_EACH (symbol, &program->symbols)
        if ((*symbol)->kind == SYMBOL_SIGNATURE ||
            ((*symbol)->kind == SYMBOL_FUNCTION && (is_anywhere || *symbol == start)))
            visit_callee(&search, *symbol);
    struct uses uses = scan_pending(&search, region, skipped);
    release_search(&search);
    return uses;
}

static bool is_vouched_for(const struct body *region, const struct symbol *variable) {
    LIST_EACH (share, &region->operations)
        LIST_EACH (address, &region->operations)
            if (share->code == OP_SHARE && address->code == OP_ADDRESS && address->result == share->value &&
                symbol_in(region, address->symbol) == variable)
                return true;
    return false;
}

/* Working space and caches are written and read by the part alone. */
static bool needs_value(unsigned own, unsigned elsewhere) {
    if (!(own & WRITES))
        return elsewhere & WRITES;
    return (own & READS && elsewhere & SETS) || (own & UPDATES && elsewhere & ONLY_READS);
}

static const struct symbol *find_in_part(struct program *program, const struct body *region, int32_t part,
                                         bool is_source) {
    struct callee_search search = {0};
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_SHARE && operation->symbol && !(operation->flags & OP_IS_UNVOUCHED))
            *map_at(&search.visited, symbol_in(region, operation->symbol)->number, 0) = true;
    visit_calls(&search, region, part);
    struct uses own = scan_pending(&search, region, NULL), elsewhere = {0};
    if (own.variables.count && is_source) {
        struct callee_search others = {0};
        LIST_EACH (operation, &region->operations)
            if (operation->code == OP_CALL && operation->part > part)
                visit_callee(&others, symbol_in(region, operation->symbol));
        elsewhere = scan_pending(&others, region, &search.visited);
        release_search(&others);
    } else if (own.variables.count) {
        elsewhere = scan_other_code(program, region, &search.visited);
    }
    const struct symbol *found = NULL;
    LIST_EACH (variable, &own.variables) {
        unsigned here = flags_of(&own, *variable), there = flags_of(&elsewhere, *variable);
        if (!found && (here | there) & IS_FOREIGN && needs_value(here, there) && !is_vouched_for(region, *variable))
            found = *variable;
    }
    release_uses(&own);
    release_uses(&elsewhere);
    release_search(&search);
    return found;
}

const struct symbol *find_needed_thread_local(struct program *program, struct body *region) {
    decode_body(region);
    const struct symbol *found = NULL;
    bool is_stream = true;
    int32_t part = 0;
    LIST_EACH (operation, &region->operations) {
        is_stream &= !(operation->code == OP_REGION && operation->flags & (OP_IS_LOOP | OP_IS_NODE));
        part += operation->code == OP_PART;
        if (operation->code == OP_PART && !found)
            found = find_in_part(program, region, part, is_stream && part == 1);
    }
    return found;
}
