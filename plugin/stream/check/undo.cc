/* What a callee writes for an item that should not have run is put back, where its addresses are known before the call. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "stream/check/check.h"
#include "stream/plan/addresses.h"
#include "effects/points-to/copies.h"
#include "options.h"
#include "summaries/footprints.h"

/* Half of a library's state is worse than all of it, and an old pointer may lead to memory that is gone. */
static bool is_safe_to_restore(stream_plan *plan, const shared_access &access, bool holds_pointers) {
    for (const use *write : access.uses) {
        bool is_unseen = write->callee && effects_of(plan->analysis, write->statement).trusted.contains(write->callee);
        if (write->kind == ACCESS_FREE || write->is_on_file || (is_unseen && holds_pointers))
            return false;
        for (const use &freeing : plan->uses) {
            if (freeing.kind != ACCESS_FREE || freeing.where->part == epilogue_of(plan))
                continue;
            if (may_be_one_block(freeing.base, write->base) ||
                (holds_pointers && freeing.statement == write->statement && !is_items_own(plan, freeing.base)))
                return false;
        }
    }
    return !access.made.is_locked;
}

static bool is_safe_to_restore(stream_plan *plan, const shared_access &access) {
    return is_safe_to_restore(plan, access, VOID_TYPE_P(access.made.type) || has_pointers(access.made.type));
}

/* A write of unknown length stays in its member; or else, since the items stay apart, it ends where the next item's starts.
   Null if neither is so. */
static tree room_for(const shared_access &access) {
    const pattern &bytes = access.by_item;
    if (bytes.is_in_list)
        return NULL_TREE;
    if (access.made.field)
        return DECL_SIZE_UNIT(access.made.field);
    if (bytes.varies || bytes.is_lost || bytes.step_count || integer_zerop(bytes.item_stride) || bytes.offset < 0)
        return NULL_TREE;
    return fold_build2(MINUS_EXPR, sizetype, bytes.item_stride, size_int(bytes.offset));
}

static void add_undo(stream_plan *plan, const pattern_call &added) {
    for (pattern_call &known : plan->addresses->undone)
        if (known.place == added.place && are_parallel(known.bytes, added.bytes) &&
            known.bytes.offset == added.bytes.offset && operand_equal_p(known.bytes.bytes, added.bytes.bytes, 0)) {
            known.flags |= added.flags;
            return;
        }
    plan->addresses->undone.safe_push(added);
    note_variables(plan, added);
}

/* Each way to the store must lead it into memory that outlives the item.  A kernel could not call a function that logs. */
static bool can_log(stream_plan *plan, const shared_access &access) {
    const footprint &store = access.made;
    if (!store.stored || store.holder == current_function_decl || options.gpu ||
        int_size_in_bytes(TREE_TYPE(store.stored)) <= 0 || !access_to(ACCESS_WRITE, store.stored).is_whole ||
        plan->addresses->private_stores.contains(store.origin))
        return false;
    for (const shared_access *other : plan->addresses->accesses)
        if (other->made.origin == store.origin && other->made.writes && other->where->part == access.where->part &&
            (other->by_item.is_lost || !is_safe_to_restore(plan, *other)))
            return false;
    return true;
}

bool undo_call(stream_plan *plan, const use &write) {
    auto_vec<pattern_call> wanted;
    auto_vec<const shared_access *> logged;
    bool is_whole = true;
    for (const shared_access *access : plan->addresses->accesses) {
        /* A reader's position is no use without its buffer. */
        bool goes_with_it = access->statement == write.statement && access->made.writes &&
                            !access->uses[0]->is_on_file && plan->parts[write.where->part]->is_serial;
        if (!goes_with_it && !access->uses.contains(&write))
            continue;
        if (access->made.unseen_callee && (access->made.member >= 0 || !access->made.writes))
            continue;
        pattern bytes = pattern_at(plan, *access, access->statement, access->where->segment);
        bool is_followed = !plan->addresses->unfollowed.contains(write.statement) || variable_used(write);
        bool is_known =
            is_followed && !bytes.is_lost && !bytes.is_open && !bytes.may_overrun && is_safe_to_restore(plan, *access);
        if (!is_known && can_log(plan, *access)) {
            logged.safe_push(access);
            continue;
        }
        if (!is_known && is_followed && bytes.is_open && !bytes.is_lost && room_for(*access) &&
            is_safe_to_restore(plan, *access)) {
            bytes.bytes = room_for(*access);
            is_known = true;
        }
        if (!is_known && goes_with_it)
            return false;
        is_whole &= is_known;
        if (is_known && access->uses.contains(&write))
            wanted.safe_push(
                {.place = access->statement, .bytes = bytes, .flags = access->made.is_certain, .unseen = NULL});
    }
    for (const pattern_call &each : wanted)
        add_undo(plan, each);
    plan->addresses->logged.safe_splice(logged);
    return is_whole && (!wanted.is_empty() || !logged.is_empty());
}

/* Memory that a later part frees must not be written again.  A pointer that the item came by in some unknown way may lead
   to such memory of its own. */
static bool may_be_gone(stream_plan *plan, const shared_access &access) {
    if (!is_safe_to_restore(plan, access, false))
        return true;
    if (TREE_CODE(base_of(access.made.address)) != SAVE_EXPR)
        return false;
    for (const use *made : access.all_uses)
        if (is_items_own(plan, made->base) && root_of(made->base)->kind != OBJECT_VARIABLE)
            return true;
    return false;
}

bool has_lost_write(stream_plan *plan, const unseen_call &call) {
    bool is_found = false;
    for (const shared_access *access : plan->addresses->accesses) {
        if (access->statement != call.statement || !access->made.writes)
            continue;
        if (may_be_gone(plan, *access))
            return false;
        is_found |= access->by_item.is_lost;
    }
    return call.has_footprints && is_found;
}

void undo_unseen_call(stream_plan *plan, unseen_call *call) {
    call_site *site = &call->undo;
    find_site(plan, *call, call->statement, call->where->segment, site);
    auto_vec<shared_access *> accesses;
    accesses_of_call(plan, *call, &accesses);
    for (const shared_access *access : accesses) {
        tree &argument = TREE_VEC_ELT(site->made.arguments, access->made.argument);
        if (may_be_gone(plan, *access))
            site->flags[access->made.argument] |= FOOT_LEADS_TO_OWN | (access->made.member < 0 ? FOOT_IS_OWN : 0);
        else if (access->made.member < 0 && TREE_CODE(argument) != WITH_SIZE_EXPR && room_for(*access))
            argument = build2(WITH_SIZE_EXPR, ptr_type_node, argument, room_for(*access));
    }
    note_variables(plan, *site);
}
