#include "footprints/territories.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "footprints/link.h"

struct known_territory {
    struct known_territory *next;
    uint64_t key;              /* 0 for every static function */
    const unsigned char *code; /* in the note */
    size_t unit_count;         /* a library that is loaded later may change the answer */
    struct territory *territory;
};

static _Atomic(struct known_territory *) known;

static struct territory *copy_of(const struct territory *original) {
    if (!original)
        return NULL;
    struct territory *copy = malloc(sizeof *copy);
    if (!copy)
        fatal("out of memory");
    *copy = (struct territory){.frees = original->frees,
                               .hides_writes = original->hides_writes,
                               .writes_globals = original->writes_globals,
                               .updates_globals = original->updates_globals};
    LIST_EACH (state, &original->states)
        LIST_APPEND(&copy->states, *state);
    LIST_EACH (link, &original->links)
        LIST_APPEND(&copy->links, *link);
    return copy;
}

static struct territory *with_invokers(struct territory *territory, struct program *program) {
    for (size_t i = 0; territory && i < territory->links.count; i++) {
        struct territory_link *link = &territory->links.items[i];
        const struct symbol *slot = territory->states.items[link->from].type == IMAGINED_TYPE
                                        ? find_symbol(program, key_of_slot(link->place.low))
                                        : NULL;
        if (slot && slot->targets.count == 1)
            link->invoker = address_of_variable(slot->targets.items[0]);
    }
    return territory;
}

struct territory *lasting_territory(struct solver *solver, struct symbol *function) {
    const unsigned char *code = function->body ? function->body->code : NULL;
    const struct known_territory *first = known;
    announce_acquire(&known);
    for (const struct known_territory *each = first; each; each = each->next)
        if (each->key == function->key && each->code == code && each->unit_count == solver->program->units.count)
            return copy_of(each->territory);
    struct known_territory *made = malloc(sizeof *made);
    if (!made)
        fatal("out of memory");
    *made = (struct known_territory){.next = known,
                                     .key = function->key,
                                     .code = code,
                                     .unit_count = solver->program->units.count,
                                     .territory = with_invokers(find_territory(solver, function), solver->program)};
    do
        announce_release(&known);
    while (!atomic_compare_exchange_weak(&known, &made->next, made));
    return copy_of(made->territory);
}
