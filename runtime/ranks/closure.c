#include "ranks/closure.h"

#include <stdlib.h>

#include "marshal/images.h"
#include "spar/abi-cxx-ranks.h"

void add_uses(struct closure *closure, uint64_t key, size_t uses) {
    if (!key || !uses)
        return;
    size_t *known = map_at(&closure->uses, key, 0), added = uses & ~*known;
    *known |= uses;
    if (added & SPAR_USE_NAMED && first_symbol(key))
        LIST_APPEND(&closure->named, key);
    if (added & SPAR_USE_CARRIED)
        LIST_APPEND(&closure->carried, key);
    if (added & SPAR_USE_REPLACEABLE)
        LIST_APPEND(&closure->replaceable, key);
}

need_set needs_of(const struct closure *closure) {
    need_set needs = 0;
    for (unsigned need = SPAR_NEEDS_FOLDER; need <= SPAR_NEEDS_DESCRIPTORS; need++)
        if (uses_of(closure, need))
            needs |= 1u << need;
    if (uses_of(closure, SPAR_NEEDS_CXX_LOCALE))
        needs |= NEED(CXX_LOCALE);
    return needs;
}

void add_facts(struct closure *closure, const struct spar_fact *facts, size_t count, bool is_elsewhere) {
    for (size_t i = 0; i < count; i++) {
        const struct spar_fact *fact = &facts[i];
        size_t uses = fact->library && first_symbol(fact->library) ? 0 : fact->uses;
        if (!is_elsewhere)
            uses &= ~(size_t)SPAR_USE_WRITTEN;
        add_uses(closure, fact->key, is_elsewhere && uses & SPAR_USE_NAMED ? uses | USED_ELSEWHERE : uses);
        if (fact->source)
            LIST_APPEND(&closure->flows, fact);
    }
}

void spread_uses(struct closure *closure) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = closure->flows.count; i--;) {
            const struct spar_fact *flow = closure->flows.items[i];
            size_t of_key = uses_of(closure, flow->key), of_source = uses_of(closure, flow->source);
            size_t backward = of_source & ~of_key & flow->inherited & ~(size_t)SPAR_USE_NEW_ANY;
            size_t forward = of_key & ~of_source & flow->inherited & SPAR_USE_NEW_ANY;
            add_uses(closure, flow->key, backward);
            add_uses(closure, flow->source, forward);
            changed |= backward || forward;
        }
    }
}

void close_over(struct closure *closure, const struct spar_remote_stage *stage, uint64_t file) {
    add_facts(closure, stage->facts, stage->fact_count, false);
    close_again(closure, file);
}

void close_again(struct closure *closure, uint64_t file) {
    for (; closure->closed < closure->named.count; closure->closed++)
        for (const struct known_symbol *known = first_symbol(closure->named.items[closure->closed]); known;
             known = next_symbol(known)) {
            if (!image_identity(known->file))
                closure->absent = known->symbol;
            add_facts(closure, known->symbol->facts, known->symbol->fact_count, known->file->key != file);
        }
    spread_uses(closure);
}

void closure_release(struct closure *closure) {
    map_release(&closure->uses);
    free(closure->flows.items);
    free(closure->named.items);
    free(closure->carried.items);
    free(closure->replaceable.items);
}

/* Only one of a pointer's declarations may have its spar_len, and only an array's definition its size. */
static int merit(const struct spar_symbol *symbol) {
    if (!symbol->type)
        return 0;
    bool has_length = symbol->type->slot_count == 1 && symbol->type->slots[0].kind == SPAR_SLOT_POINTER &&
                      symbol->type->slots[0].count;
    return 1 + (symbol->is_definition != 0) + 2 * has_length;
}

const struct spar_symbol *describe_global(uint64_t key) {
    const struct spar_symbol *best = NULL;
    for (const struct known_symbol *known = first_symbol(key); known; known = next_symbol(known)) {
        if (known->symbol->is_definition && !known->symbol->address)
            return NULL;
        if (known->symbol->address && (!best || merit(known->symbol) > merit(best)))
            best = known->symbol;
    }
    return best;
}
