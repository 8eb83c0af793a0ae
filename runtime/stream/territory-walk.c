#include "stream/territory-walk.h"

#include <errno.h>
#include <stdlib.h>

#include "core/peek.h"
#include "core/regions.h"
#include "marshal/heap.h"

struct visit {
    size_t state;
    uintptr_t object;
};

struct walk {
    const struct territory *territory;
    const struct territory_visitor *visitor;
    struct map seen;
    LIST_OF(struct visit) pending;
};

static void add_pending(struct walk *walk, size_t state, uintptr_t object) {
    if (object >= LOWEST_ADDRESS && !(*map_at(&walk->seen, object, state))++)
        LIST_APPEND(&walk->pending, (struct visit){.state = state, .object = object});
}

/* Pointers at unknown places may be anywhere in the block. */
static bool follow(struct walk *walk, const struct territory_link *link, uintptr_t object, size_t most) {
    uintptr_t first = object + (uintptr_t)(intptr_t)link->place.low,
              end = object + (uintptr_t)(intptr_t)link->place.high;
    const struct territory_state *states = walk->territory->states.items;
    if (states[link->to].type == IMAGINED_TYPE) {
        add_pending(walk, link->to, first - BOX_OFFSET); /* a box stands for its wrapper */
        return end - first == sizeof(void *);
    }
    if (states[link->from].type == IMAGINED_TYPE) {
        if (link->invoker && link->invoker != spar_peek(object + INVOKER_OFFSET, sizeof(void *), false))
            return true;
        add_pending(walk, link->to,
                    link->place.low & SLOT_IS_ON_HEAP ? spar_peek(object, sizeof(void *), false) : object);
        return true;
    }
    if (is_open(link->place)) {
        struct heap_block block;
        if (!find_live_block(object, &block))
            return false;
        first = (uintptr_t)block.start;
        end = first + block.size;
    }
    if ((end - first) / sizeof(void *) > most)
        return false;
    if (walk->visitor->before_loading)
        walk->visitor->before_loading(&walk->territory->states.items[link->from], first, end);
    for (uintptr_t place = first; place + sizeof(void *) <= end; place += sizeof(void *))
        add_pending(walk, link->to, spar_peek(place, sizeof(void *), false));
    return true;
}

bool walk_territory(const struct territory_root *root, const struct territory_visitor *visitor, uintptr_t start,
                    size_t most) {
    const struct territory *territory = root->territory;
    struct walk walk = {.territory = territory, .visitor = visitor};
    int saved_errno = errno;
    bool is_whole = true;
    add_pending(&walk, (size_t)root->argument, start);
    for (bool is_first = true; is_whole && walk.pending.count; is_first = false) {
        struct visit next = walk.pending.items[--walk.pending.count];
        bool is_own = is_first && root->flags & FOOT_IS_OWN;
        is_whole = walk.seen.count <= most &&
                   (is_own || visitor->visit(visitor->context, &territory->states.items[next.state], next.object));
        LIST_EACH (link, &territory->links) {
            const struct territory_state *target = &territory->states.items[link->to];
            if (is_whole && link->from == next.state && target->flags & STATE_MATTERS)
                is_whole = !(target->flags & STATE_IS_ENDLESS) && follow(&walk, link, next.object, most);
        }
    }
    map_release(&walk.seen);
    free(walk.pending.items);
    errno = saved_errno;
    return is_whole;
}
