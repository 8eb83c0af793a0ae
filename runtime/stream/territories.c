#include "stream/territories.h"

#include "core/peek.h"
#include "core/regions.h"
#include "marshal/heap.h"
#include "stream/own-blocks.h"
#include "stream/pace.h"
#include "stream/run.h"
#include "stream/territory-walk.h"

#include <string.h>
#include <sys/param.h>

/* A walk may visit so many objects, or as many as take the stage's time. */
enum { FEWEST_OBJECTS = 1024, MOST_OBJECTS = 1 << 20, NANOSECONDS_PER_OBJECT = 60 };

struct item_walk {
    const struct territory_root *root;
    size_t flags;
    void **attachments;
    bool frees, has_lasting_write;
};

static size_t string_bytes(uintptr_t start) {
    enum { PIECE = 256 };
    for (size_t length = 0, readable;; length += readable) {
        readable = mapped_bytes(start + length, PIECE);
        size_t found = strnlen((const char *)start + length, readable);
        if (found < PIECE)
            return length + found + 1;
    }
}

/* An earlier item may be changing the string, so its length counts only once that item is done. */
bool claim_enclosing(uintptr_t address, bool is_string, size_t flags) {
    struct heap_block block;
    if (address < LOWEST_ADDRESS)
        return true;
    if (find_live_block(address, &block) && (!is_string || (uintptr_t)block.start == address)) {
        spar_item_claim((uintptr_t)block.start, (ptrdiff_t)MAX(block.size, 1), NULL, flags);
        return true;
    }
    if (!is_string)
        return false;
    spar_item_claim(address, (ptrdiff_t)string_bytes(address), NULL, SPAR_CLAIM_AT_ONCE);
    spar_item_claim(address, (ptrdiff_t)string_bytes(address), NULL, flags);
    return true;
}

static void claim_bytes(uintptr_t object, struct bytes bytes, size_t flags) {
    spar_item_claim(object + (uintptr_t)(intptr_t)bytes.low, bytes.high - bytes.low, NULL, flags);
}

static bool is_open_update(const struct territory_root *root, const struct territory_state *state) {
    return state->flags & STATE_IS_OPEN && (is_updated(state) || state->flags & STATE_IS_CONTESTED) &&
           !has_formula(root, state);
}

/* An earlier item may still be changing the pointers. */
static void await_pointers(const struct territory_state *holder, uintptr_t first, uintptr_t end) {
    if (holder->flags & (STATE_IS_WRITTEN | STATE_IS_CONTESTED))
        spar_item_claim(first, (ptrdiff_t)(end - first), NULL, SPAR_CLAIM_AT_ONCE);
}

static bool claim_object(void *context, const struct territory_state *state, uintptr_t object) {
    const struct item_walk *walk = context;
    if (is_open_update(walk->root, state))
        return claim_enclosing(object, state->flags & STATE_IS_STRING,
                               walk->flags | (state->flags & STATE_IS_WRITTEN ? SPAR_CLAIM_WRITES : 0));
    claim_bytes(object, state->written, walk->flags | SPAR_CLAIM_WRITES);
    if (state->read.low < state->written.low || state->read.high > state->written.high)
        claim_bytes(object, state->read, walk->flags | (state->flags & STATE_IS_FREED ? SPAR_CLAIM_WRITES : 0));
    return true;
}

static size_t most_objects(const struct run *run) {
    const struct meter *meter = &run->part_states[run->stream->first_claimed_part - 1].meter;
    lock_acquire((light_lock *)&run->lock);
    float objects = meter->items ? item_cost(meter) / NANOSECONDS_PER_OBJECT : MOST_OBJECTS;
    lock_release((light_lock *)&run->lock);
    return (size_t)MIN(MAX(objects, FEWEST_OBJECTS), MOST_OBJECTS);
}

bool claim_territory(const struct territory_root *root, uintptr_t start, size_t flags) {
    struct item_walk walk = {.root = root, .flags = flags};
    struct territory_visitor visitor = {.visit = claim_object, .before_loading = await_pointers, .context = &walk};
    return root->territory &&
           walk_territory(root, &visitor, start, root->territory->links.count ? most_objects(current_call->run) : 1);
}

void claim_everything(size_t flags) {
    spar_item_claim(LOWEST_ADDRESS, PTRDIFF_MAX, NULL, flags | SPAR_CLAIM_WRITES);
}

/* Brent's method finds a ring. */
void spar_item_claim_list(size_t node, size_t link, size_t offset, ptrdiff_t bytes, const struct spar_step *steps,
                          size_t flags) {
    if (!current_call->run->notes_claims)
        return;
    size_t most = most_objects(current_call->run), mark = node;
    for (size_t count = 1; node; count++) {
        if (count > most) {
            claim_everything(flags);
            return;
        }
        spar_item_claim(node + offset, bytes, steps, flags);
        node = spar_peek(node + link, sizeof node, false);
        if (node == mark)
            return;
        if (!(count & (count - 1)))
            mark = node;
    }
}

/* After a call that frees, a pointer that is put back may lead nowhere. */
static bool remember_object(void *context, const struct territory_state *state, uintptr_t object) {
    struct item_walk *walk = context;
    if (walk->root->flags & FOOT_MIXES_OWN && is_in_own_block(object))
        return true;
    walk->has_lasting_write = state->flags & STATE_IS_WRITTEN &&
                              (walk->frees || (state->flags & STATE_IS_OPEN && !has_formula(walk->root, state)));
    if (!walk->has_lasting_write)
        spar_item_remember_pattern(walk->attachments, object + (uintptr_t)(intptr_t)state->written.low,
                                   state->written.high - state->written.low, NULL, false);
    return !walk->has_lasting_write;
}

/* What lies past the end of a walk through the item's own objects is taken to be theirs. */
bool remember_territory(void **attachments, const struct territory_root *root, uintptr_t start, bool frees) {
    struct item_walk walk = {.root = root, .attachments = attachments, .frees = frees};
    struct territory_visitor visitor = {.visit = remember_object, .context = &walk};
    bool is_whole = root->territory && walk_territory(root, &visitor, start, MOST_OBJECTS);
    return root->flags & FOOT_MIXES_OWN ? !walk.has_lasting_write : is_whole;
}

bool needs_blocks(const struct territory_root *root) {
    if (!root->territory)
        return false;
    bool needs = false;
    LIST_EACH (state, &root->territory->states)
        needs |= state->argument == root->argument && is_open_update(root, state);
    LIST_EACH (link, &root->territory->links)
        needs |= root->territory->states.items[link->to].flags & STATE_MATTERS && is_open(link->place);
    return needs;
}
