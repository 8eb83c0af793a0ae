#include "footprints/territories.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"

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
                               .writes_globals = original->writes_globals,
                               .updates_globals = original->updates_globals};
    LIST_EACH (state, &original->states)
        LIST_APPEND(&copy->states, *state);
    LIST_EACH (link, &original->links)
        LIST_APPEND(&copy->links, *link);
    return copy;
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
                                     .territory = find_territory(solver, function)};
    do
        announce_release(&known);
    while (!atomic_compare_exchange_weak(&known, &made->next, made));
    return copy_of(made->territory);
}
