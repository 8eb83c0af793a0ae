/* The compiler has checked what the stream's own file shows.  What only the other files' tables show is checked here,
   and a part that fails stays on the root, where it is right. */
#include "ranks/offload-plan.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "marshal/serialize.h"
#include "ranks/closure.h"
#include "ranks/cluster.h"
#include "ranks/constants.h"
#include "ranks/handles.h"
#include "stream/speculation.h"

#define NOT_LOADED "is in a library that not every rank has loaded; link the program with it"
#define NO_LENGTH "is used as an array in another file; give it a spar_len"
#define STUCK "cannot travel; give it a spar_len, or its struct a spar_codec"
#define CLASS "is a C++ object that cannot travel; use plain data or a standard container"
#define CONSTANT                                                                                                       \
    "cannot travel, and a rank's own may differ in its addresses or in the locale or rounding of its first use; use "  \
    "a std::vector"
#define NO_SIZE "has no known size; build the file that defines it for mpi"
#define WRITTEN "is written by its stage in another file; make it scratch, reduce or part of the item"
#define ATOMIC "is used atomically, which ranks cannot share; use reduce"
#define CHANGING "changes during the loop; pass the item's share of it to the stage"
#define RETYPED "is taken to point to a struct that holds pointers; declare it with that type"
#define UNSETTLED "depends on the folder, environment or locale, which the loop changes; change them before the loop"
#define KEPT "may be shared by an item and a reduction; copy what it points to"

/* The pointers that some types lead to. */
struct inspection {
    struct closure *closure;
    bool of_replies; /* so the members that the stage sets count too */
    struct map seen;
    LIST_OF(const struct spar_type *) pending;
    LIST_OF(const struct spar_slot *) slots;
};

struct verdict {
    const char *reason, *name;
};

/* They stay reachable, for the sake of leak checkers. */
static struct offload_plan *newest;

void keep_on_root(struct offload_plan *offload_plan, const struct spar_offload *offload, unsigned part,
                  const char *reason, const char *name) {
    notice("%s: %s stays on rank %d, since '%s' %s, or make the stage local", offload->stream->where,
           offload->stream->parts[part].name, cluster.self.label, name, reason);
    offload_plan->travels[part] = false;
}

const struct guard *find_unset_guard(const struct offload_plan *offload_plan) {
    LIST_EACH (guard, &offload_plan->guards)
        if (!atomic_load_explicit((const atomic_uchar *)guard->symbol->address, memory_order_acquire))
            return guard;
    return NULL;
}

void explain_unset_guard(struct offload_plan *offload_plan, const struct spar_offload *offload) {
    const struct guard *guard = find_unset_guard(offload_plan);
    if (!guard || offload_plan->has_explained_guard)
        return;
    offload_plan->has_explained_guard = true;
    notice("%s: %s stays on rank %d until '%s' has had its first use there; use it before the loop, or make the stage "
           "local",
           offload->stream->where, offload->stream->parts[guard->part].name, cluster.self.label, guard->symbol->name);
}

static void inspect(struct inspection *inspection, const struct spar_type *variable) {
    LIST_APPEND(&inspection->pending, variable);
    while (inspection->pending.count) {
        const struct spar_type *type = inspection->pending.items[--inspection->pending.count];
        if ((*map_at(&inspection->seen, (uintptr_t)type, 0))++)
            continue;
        for (size_t i = 0; i < type->slot_count; i++) {
            const struct spar_slot *slot = &type->slots[i];
            bool is_set = inspection->of_replies && uses_of(inspection->closure, slot->key) & SPAR_USE_SET;
            if (!is_set && !is_followed(&inspection->closure->uses, type, slot))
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

static void check_stuck_slots(const struct inspection *inspection, struct verdict *verdict) {
    LIST_EACH (each, &inspection->slots) {
        const struct spar_slot *slot = *each;
        if (slot->kind == SPAR_SLOT_STUCK || slot->kind == SPAR_SLOT_UNKNOWN)
            *verdict = (struct verdict){.reason = slot->flags & SPAR_SLOT_CLASS ? CLASS : STUCK, .name = slot->name};
    }
}

/* Returns whether a pointer may take along more than its type says. */
static bool check_slots(const struct inspection *inspection, struct verdict *verdict) {
    bool takes_more = false;
    LIST_EACH (each, &inspection->slots) {
        const struct spar_slot *slot = *each;
        size_t uses = uses_of(inspection->closure, slot->key);
        if (!slot->element)
            continue;
        bool is_plain_target = is_plain(slot->element);
        if (!slot->count && !is_plain_target && uses & (SPAR_USE_INDEXED | SPAR_USE_OUTSIDE))
            *verdict = (struct verdict){.reason = NO_LENGTH, .name = slot->name};
        if (is_plain_target && uses & SPAR_USE_RETYPED)
            *verdict = (struct verdict){.reason = RETYPED, .name = slot->name};
        takes_more |= is_unbounded(slot, uses) || uses & SPAR_USE_MEASURED;
    }
    check_stuck_slots(inspection, verdict);
    return takes_more;
}

/* What a stage allocates comes back whole, and so needs no length. */
static void check_replies(const struct spar_offload *offload, const struct spar_remote_stage *stage,
                          struct closure *closure, struct verdict *verdict) {
    struct inspection replies = {.closure = closure, .of_replies = true};
    for (size_t i = 0; i < stage->variable_count; i++)
        inspect(&replies, stage->variables[i].type);
    for (size_t i = 0; i < offload->reduction_count; i++)
        inspect(&replies, offload->reductions[i].type);
    check_stuck_slots(&replies, verdict);
    inspection_release(&replies);
}

/* An item's memory is on the other rank only while its part runs, and a reduction's is given up only at the end. */
static void check_reductions(const struct spar_offload *offload, const struct inspection *items,
                             struct verdict *verdict) {
    struct closure *closure = items->closure;
    struct inspection copies = {.closure = closure};
    for (size_t i = 0; i < offload->reduction_count; i++)
        inspect(&copies, offload->reductions[i].type);
    LIST_EACH (slot, &copies.slots)
        add_uses(closure, (*slot)->key, SPAR_USE_KEPT);
    if (copies.slots.count) {
        LIST_EACH (slot, &items->slots)
            add_uses(closure, (*slot)->key, SPAR_USE_SENT);
        spread_uses(closure);
    }
    LIST_EACH (slot, &items->slots)
        if (uses_of(closure, (*slot)->key) & SPAR_USE_KEPT)
            *verdict = (struct verdict){.reason = KEPT, .name = (*slot)->name};
    LIST_EACH (slot, &copies.slots)
        if (uses_of(closure, (*slot)->key) & SPAR_USE_SENT)
            *verdict = (struct verdict){.reason = KEPT, .name = (*slot)->name};
    inspection_release(&copies);
}

/* Says why a constant is sent at all. */
static void check_constants(struct closure *closure, struct verdict *verdict) {
    if (!replaces_constants(closure))
        return;
    LIST_EACH (key, &closure->replaceable) {
        const struct spar_symbol *constant = describe_global(*key);
        struct inspection inspection = {.closure = closure};
        struct verdict own = {0};
        if (constant->type)
            inspect(&inspection, constant->type);
        check_stuck_slots(&inspection, &own);
        inspection_release(&inspection);
        if (own.reason)
            *verdict = (struct verdict){.reason = CONSTANT, .name = constant->name};
    }
}

static const char *check_global(const struct spar_offload *offload, const struct closure *closures, size_t stage,
                                const struct spar_symbol *global, bool makes_claims) {
    size_t own = uses_of(&closures[stage], global->key);
    if (!global->type)
        return NO_SIZE;
    if (own & SPAR_USE_ATOMIC)
        return ATOMIC;
    if (own & SPAR_USE_WRITTEN)
        return WRITTEN;
    if (own & SPAR_USE_CROSSING || (own & SPAR_USE_CHECKED && makes_claims))
        return CHANGING;
    for (size_t other = 0; other <= offload->stream->part_count; other++) {
        size_t its = other == stage ? 0 : uses_of(&closures[other], global->key);
        if (its & SPAR_USE_WRITTEN || (its & SPAR_USE_CHECKED && own & USED_ELSEWHERE) ||
            (own & SPAR_USE_CHECKED && its & USED_ELSEWHERE))
            return CHANGING;
    }
    return NULL;
}

bool is_state_variable(const struct stage_plan *plan, const struct spar_live_variable *variable) {
    return variable->flags & SPAR_LIVE_STATE && (!plan->state_is_unsafe || variable->flags & SPAR_LIVE_ORIGINAL);
}

bool is_sampled_variable(const struct offload_plan *offload_plan, const struct stage_plan *plan,
                         const struct spar_live_variable *variable) {
    if (!(variable->flags & SPAR_LIVE_UNWRITTEN))
        return variable->flags & SPAR_LIVE_SAMPLED && !plan->state_is_unsafe;
    const struct spar_slot *slot = variable->type->slots;
    size_t uses = map_get(&offload_plan->uses, slot->key, 0);
    return is_unbounded(slot, uses) && is_plain(slot->element) && !(uses & SPAR_USE_WRITTEN) && !plan->state_is_unsafe;
}

/* A write through any pointer that a live variable leads to counts as one through the live variable. */
static bool is_state_written(const struct spar_remote_stage *stage, const struct closure *closure) {
    for (const struct spar_live_variable *variable = stage->variables;
         variable < stage->variables + stage->variable_count; variable++)
        for (size_t i = 0; variable->flags & (SPAR_LIVE_STATE | SPAR_LIVE_SAMPLED) && i < variable->type->slot_count;
             i++)
            if (!(variable->flags & SPAR_LIVE_ORIGINAL) &&
                uses_of(closure, variable->type->slots[i].key) & SPAR_USE_WRITTEN)
                return true;
    return false;
}

static struct verdict check_stage(const struct spar_offload *offload, struct closure *closures, size_t number,
                                  struct stage_plan *plan, bool makes_claims) {
    const struct spar_remote_stage *stage = &offload->stages[number];
    struct closure *closure = &closures[number];
    struct verdict verdict = {0};
    struct inspection items = {.closure = closure}, state = {.closure = closure};
    plan->state_is_unsafe = is_state_written(stage, closure) || makes_claims;
    for (const struct spar_live_variable *variable = stage->variables;
         variable < stage->variables + stage->variable_count; variable++) {
        bool is_state = is_state_variable(plan, variable);
        plan->has_own_context |= variable->flags & SPAR_LIVE_IN_CONTEXT && !is_state;
        if (!(variable->flags & SPAR_LIVE_UNSET))
            inspect(is_state ? &state : &items, variable->type);
    }
    LIST_EACH (key, &closure->named) {
        const struct spar_symbol *global = describe_global(*key);
        const char *reason = global ? check_global(offload, closures, number, global, makes_claims) : NULL;
        if (reason)
            verdict = (struct verdict){.reason = reason, .name = global->name};
        if (global && global->type)
            inspect(&state, global->type);
    }
    bool takes_others_bytes = check_slots(&items, &verdict);
    check_slots(&state, &verdict);
    check_constants(closure, &verdict);
    check_replies(offload, stage, closure, &verdict);
    check_reductions(offload, &items, &verdict);
    inspection_release(&items);
    inspection_release(&state);
    plan->is_exact = stage->writes_outside || plan->state_is_unsafe || takes_others_bytes;
    plan->needs = needs_of(closure);
    const char *name = offload->stream->parts[number - 1].name, *reason = why_bound_to_root(closure, &name);
    for (size_t other = 0; !reason && plan->needs && other <= offload->stream->part_count; other++)
        if (uses_of(&closures[other], SPAR_CHANGES_SURROUNDINGS) && plan->needs & ~(NEED(OUTPUT) | NEED(DESCRIPTORS)))
            reason = UNSETTLED;
    if (reason)
        verdict = (struct verdict){.reason = reason, .name = name};
    if (closure->absent)
        verdict = (struct verdict){.reason = NOT_LOADED, .name = closure->absent->name};
    if (!image_identity(offload))
        verdict = (struct verdict){.reason = NOT_LOADED, .name = offload->stream->parts[number - 1].name};
    return verdict;
}

static void adopt_stage(struct offload_plan *offload_plan, const struct spar_offload *offload,
                        const struct closure *closure, size_t number) {
    offload_plan->any_travels = true;
    offload_plan->replaces_constants |= replaces_constants(closure);
    offload_plan->needs |= offload_plan->stages[number - 1].needs;
    offload_plan->writes_state |= offload->stages[number].writes_outside;
    LIST_EACH (key, &closure->named) {
        const struct spar_symbol *global = describe_global(*key);
        if (!global || map_get(&offload_plan->uses, *key, 0))
            continue;
        LIST_APPEND(&offload_plan->globals, global);
        if (uses_of(closure, *key) & SPAR_USE_GUARD)
            LIST_APPEND(&offload_plan->guards, (struct guard){.symbol = global, .part = (unsigned)number - 1});
    }
    map_merge(&offload_plan->uses, &closure->uses);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}

static void plan(struct offload_plan *offload_plan, const struct spar_offload *offload) {
    size_t parts = offload->stream->part_count;
    struct closure *closures = zeroed(parts + 1, sizeof *closures);
    offload_plan->any_travels = offload_plan->writes_state = offload_plan->replaces_constants = false;
    offload_plan->needs = 0;
    offload_plan->globals.count = 0;
    offload_plan->guards.count = 0;
    map_clear(&offload_plan->uses);
    lock_files();
    offload_plan->files = files_generation();
    offload_plan->cluster = cluster.generation;
    for (size_t stage = 0; stage <= parts; stage++)
        close_over(&closures[stage], &offload->stages[stage], offload->file);
    name_roots_constants(offload, closures);
    for (unsigned part = 0; part < parts; part++) {
        offload_plan->stages[part] = (struct stage_plan){0};
        if (!(offload_plan->travels[part] = offload->stages[part + 1].travels))
            continue;
        struct verdict verdict =
            check_stage(offload, closures, part + 1, &offload_plan->stages[part], offload_plan->makes_claims);
        if (!verdict.reason && parts_that_check_output(offload->stream) & SPAR_PART_BIT(part + 1))
            verdict = (struct verdict){
                .reason = "tests whether it has printed, which only rank 0 can tell; print in the sink",
                .name = offload->stream->parts[part].name};
        if (verdict.reason)
            keep_on_root(offload_plan, offload, part, verdict.reason, verdict.name);
        else
            adopt_stage(offload_plan, offload, &closures[part + 1], part + 1);
    }
    unlock_files();
    for (size_t stage = 0; stage <= parts; stage++)
        closure_release(&closures[stage]);
    free(closures);
}

struct offload_plan *offload_plan_of(const struct spar_offload *offload, bool makes_claims) {
    struct offload_plan *offload_plan = *offload->memo;
    if (!offload_plan) {
        offload_plan = *offload->memo = zeroed(1, sizeof *offload_plan);
        offload_plan->travels = zeroed(offload->stream->part_count, sizeof *offload_plan->travels);
        offload_plan->stages = zeroed(offload->stream->part_count, sizeof *offload_plan->stages);
        offload_plan->older = newest;
        newest = offload_plan;
    }
    if (offload_plan->files != files_generation() || offload_plan->cluster != cluster.generation ||
        makes_claims != offload_plan->makes_claims) {
        offload_plan->makes_claims = makes_claims;
        plan(offload_plan, offload);
    }
    return offload_plan;
}
