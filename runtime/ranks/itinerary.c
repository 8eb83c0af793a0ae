/* The compiler has checked what the stream's own file shows.  What only the other files' tables show is checked here,
   and a part that fails stays at home, where it is right. */
#include "ranks/itinerary.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "marshal/lend.h"
#include "ranks/closure.h"
#include "ranks/cluster.h"

#define NOT_LOADED "is in a library that not every rank has loaded; link the program with it"
#define NO_LENGTH "is used as an array in another file; give it a spar_len"
#define STUCK "cannot travel; give it a spar_len, or its struct a spar_codec"
#define NO_SIZE "has no known size; build the file that defines it for mpi"
#define WRITTEN "is written by its stage in another file; make it scratch, reduce or part of the item"
#define ATOMIC "is used atomically, which ranks cannot share; use reduce"
#define CHANGING "changes during the loop; pass the item's share of it to the stage"
#define KEPT "may be shared by an item and a reduction; copy what it points to"

/* The pointers that some types lead to. */
struct inspection {
    struct closure *closure;
    struct map seen;
    LIST_OF(const struct spar_type *) pending;
    LIST_OF(const struct spar_slot *) slots;
};

struct verdict {
    const char *reason, *name;
};

/* They stay reachable, for the sake of leak checkers. */
static struct itinerary *newest;

void keep_at_home(struct itinerary *itinerary, const struct spar_travel *travel, unsigned part, const char *reason,
                  const char *name) {
    notice("%s: %s stays on rank %d, since '%s' %s, or make the stage local", travel->stream->where,
           travel->stream->parts[part].name, cluster.self.label, name, reason);
    itinerary->travels[part] = false;
}

static void inspect(struct inspection *inspection, const struct spar_type *root) {
    LIST_APPEND(&inspection->pending, root);
    while (inspection->pending.count) {
        const struct spar_type *type = inspection->pending.items[--inspection->pending.count];
        if ((*map_at(&inspection->seen, (uintptr_t)type, 0))++)
            continue;
        for (size_t i = 0; i < type->slot_count; i++) {
            const struct spar_slot *slot = &type->slots[i];
            if (!is_followed(&inspection->closure->uses, type, slot))
                continue;
            if (slot->kind != SPAR_SLOT_INLINE)
                LIST_APPEND(&inspection->slots, slot);
            if (slot->element)
                LIST_APPEND(&inspection->pending, slot->element);
        }
    }
}

static void inspection_release(struct inspection *inspection) {
    map_release(&inspection->seen);
    free(inspection->pending.items);
    free(inspection->slots.items);
}

static void judge_slots(const struct inspection *inspection, struct verdict *verdict) {
    LIST_EACH (each, &inspection->slots) {
        const struct spar_slot *slot = *each;
        size_t uses = uses_of(inspection->closure, slot->key);
        size_t harmful = slot->kind == SPAR_SLOT_STRING ? SPAR_USE_GROWN : SPAR_USE_INDEXED | SPAR_USE_OUTSIDE;
        if (slot->kind == SPAR_SLOT_STUCK || slot->kind == SPAR_SLOT_UNKNOWN)
            *verdict = (struct verdict){STUCK, slot->name};
        if (!slot->count && (slot->kind == SPAR_SLOT_POINTER || slot->kind == SPAR_SLOT_STRING) && uses & harmful)
            *verdict = (struct verdict){NO_LENGTH, slot->name};
    }
}

/* An item's memory is lent only while its part runs, and a reduction's is given up only at the end. */
static void judge_reductions(const struct spar_travel *travel, const struct inspection *items,
                             struct verdict *verdict) {
    struct closure *closure = items->closure;
    struct inspection copies = {.closure = closure};
    for (size_t i = 0; i < travel->reduction_count; i++)
        inspect(&copies, travel->reductions[i].type);
    LIST_EACH (slot, &copies.slots)
        add_uses(closure, (*slot)->key, SPAR_USE_KEPT);
    if (copies.slots.count) {
        LIST_EACH (slot, &items->slots)
            add_uses(closure, (*slot)->key, SPAR_USE_SENT);
        spread_uses(closure);
    }
    LIST_EACH (slot, &items->slots)
        if (uses_of(closure, (*slot)->key) & SPAR_USE_KEPT)
            *verdict = (struct verdict){KEPT, (*slot)->name};
    LIST_EACH (slot, &copies.slots)
        if (uses_of(closure, (*slot)->key) & SPAR_USE_SENT)
            *verdict = (struct verdict){KEPT, (*slot)->name};
    inspection_release(&copies);
}

static const char *judge_global(const struct spar_travel *travel, const struct closure *closures, size_t leg,
                                const struct spar_symbol *global) {
    size_t own = uses_of(&closures[leg], global->key);
    if (!global->type)
        return NO_SIZE;
    if (own & SPAR_USE_ATOMIC)
        return ATOMIC;
    if (own & SPAR_USE_WRITTEN)
        return WRITTEN;
    if (own & SPAR_USE_CROSSING)
        return CHANGING;
    for (size_t other = 0; other <= travel->stream->part_count; other++) {
        size_t its = other == leg ? 0 : uses_of(&closures[other], global->key);
        if (its & SPAR_USE_WRITTEN || (its & SPAR_USE_CHECKED && own & USED_ELSEWHERE) ||
            (own & SPAR_USE_CHECKED && its & USED_ELSEWHERE))
            return CHANGING;
    }
    return NULL;
}

bool is_state_root(const struct leg_plan *plan, const struct spar_root *root) {
    return root->flags & SPAR_ROOT_STATE && (!plan->state_is_unsafe || root->flags & SPAR_ROOT_ORIGINAL);
}

/* A write through any pointer that a root leads to counts as one through the root. */
static bool is_state_written(const struct spar_leg *leg, const struct closure *closure) {
    for (const struct spar_root *root = leg->roots; root < leg->roots + leg->root_count; root++)
        for (size_t i = 0; root->flags & (SPAR_ROOT_STATE | SPAR_ROOT_SAMPLED) && i < root->type->slot_count; i++)
            if (!(root->flags & SPAR_ROOT_ORIGINAL) && uses_of(closure, root->type->slots[i].key) & SPAR_USE_WRITTEN)
                return true;
    return false;
}

static struct verdict judge_leg(const struct spar_travel *travel, struct closure *closures, size_t number,
                                struct leg_plan *plan) {
    const struct spar_leg *leg = &travel->legs[number];
    struct closure *closure = &closures[number];
    struct verdict verdict = {0};
    struct inspection items = {.closure = closure}, state = {.closure = closure};
    plan->state_is_unsafe = is_state_written(leg, closure);
    for (const struct spar_root *root = leg->roots; root < leg->roots + leg->root_count; root++) {
        bool is_state = is_state_root(plan, root);
        plan->has_own_context |= root->flags & SPAR_ROOT_IN_CONTEXT && !is_state;
        if (!(root->flags & SPAR_ROOT_UNSET))
            inspect(is_state ? &state : &items, root->type);
    }
    LIST_EACH (key, &closure->named) {
        const struct spar_symbol *global = describe_global(*key);
        const char *reason = global ? judge_global(travel, closures, number, global) : NULL;
        if (reason)
            verdict = (struct verdict){reason, global->name};
        if (global && global->type)
            inspect(&state, global->type);
    }
    judge_slots(&items, &verdict);
    judge_slots(&state, &verdict);
    judge_reductions(travel, &items, &verdict);
    inspection_release(&items);
    inspection_release(&state);
    plan->is_exact = leg->writes_outside || plan->state_is_unsafe;
    if (closure->absent)
        verdict = (struct verdict){NOT_LOADED, closure->absent->name};
    if (!image_identity(travel))
        verdict = (struct verdict){NOT_LOADED, travel->stream->parts[number - 1].name};
    return verdict;
}

static void adopt_leg(struct itinerary *itinerary, const struct spar_travel *travel, const struct closure *closure,
                      size_t number) {
    itinerary->any_travels = true;
    itinerary->writes_state |= travel->legs[number].writes_outside;
    LIST_EACH (key, &closure->named) {
        const struct spar_symbol *global = describe_global(*key);
        if (global && !map_get(&itinerary->uses, *key, 0))
            LIST_APPEND(&itinerary->globals, global);
    }
    map_merge(&itinerary->uses, &closure->uses);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}

static void plan(struct itinerary *itinerary, const struct spar_travel *travel) {
    size_t parts = travel->stream->part_count;
    struct closure *closures = zeroed(parts + 1, sizeof *closures);
    itinerary->any_travels = itinerary->writes_state = false;
    itinerary->globals.count = 0;
    map_clear(&itinerary->uses);
    lock_files();
    itinerary->files = files_generation(), itinerary->cluster = cluster.generation;
    for (size_t leg = 0; leg <= parts; leg++)
        close_over(&closures[leg], &travel->legs[leg], travel->file);
    for (unsigned part = 0; part < parts; part++) {
        itinerary->legs[part] = (struct leg_plan){0};
        if (!(itinerary->travels[part] = travel->legs[part + 1].travels))
            continue;
        struct verdict verdict = judge_leg(travel, closures, part + 1, &itinerary->legs[part]);
        if (verdict.reason)
            keep_at_home(itinerary, travel, part, verdict.reason, verdict.name);
        else
            adopt_leg(itinerary, travel, &closures[part + 1], part + 1);
    }
    unlock_files();
    for (size_t leg = 0; leg <= parts; leg++)
        closure_release(&closures[leg]);
    free(closures);
}

struct itinerary *itinerary_of(const struct spar_travel *travel) {
    struct itinerary *itinerary = *travel->memo;
    if (!itinerary) {
        itinerary = *travel->memo = zeroed(1, sizeof *itinerary);
        itinerary->travels = zeroed(travel->stream->part_count, sizeof *itinerary->travels);
        itinerary->legs = zeroed(travel->stream->part_count, sizeof *itinerary->legs);
        itinerary->older = newest, newest = itinerary;
    }
    if (itinerary->files != files_generation() || itinerary->cluster != cluster.generation)
        plan(itinerary, travel);
    return itinerary;
}
