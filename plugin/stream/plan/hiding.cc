#include "gcc-compat.h"

#include "stream/plan/hiding.h"
#include "effects/accesses.h"
#include "effects/flows.h"
#include "effects/origins.h"
#include "effects/portable.h"
#include "effects/summaries/types.h"
#include "stream/plan/formulas.h"
#include "summaries/footprints.h"

/* What is lent */

/* Nobody keeps text, or constant numbers, in order to update them. */
static bool may_be_kept(tree type) {
    if (!POINTER_TYPE_P(type))
        return may_contain_pointers(type);
    tree target = TREE_TYPE(type);
    return VOID_TYPE_P(target) || may_contain_pointers(target) ||
           (!TYPE_READONLY(target) && TYPE_MAIN_VARIANT(target) != char_type_node && !FUNC_OR_METHOD_TYPE_P(target));
}

static bool lends(const unseen_call &call) {
    bool has_shared = false, varies = false;
    for (unsigned i = 0; !call.is_seen && i < call.flags.length(); i++) {
        tree argument = TREE_VEC_ELT(call.by_item.arguments, i);
        bool is_shared = !(call.flags[i] & FOOT_LEADS_TO_OWN) &&
                         may_be_kept(declared_type(as_a<gcall *>(call.made.origin), call.made.unseen_callee, i));
        has_shared |= is_shared;
        varies |= has_node(argument, [&](tree node) {
            return is_item_counter(node) || (is_shared && (TREE_CODE(node) == SAVE_EXPR || is_unknown(node)));
        });
    }
    return has_shared && varies;
}

/* Whether some statement lends, no later than in the segment. */
static bool has_lender(stream_plan *plan, unsigned segment, gimple *other_than = NULL) {
    for (const unseen_call *call : plan->addresses->calls)
        if (call->where->segment <= segment && call->statement != other_than && lends(*call))
            return true;
    for (const use &made : plan->uses)
        if (made.where->segment <= segment && made.statement != other_than && has_element(made.base) &&
            is_opaque_call(made.statement) && may_be_shared(plan, made))
            return true;
    return false;
}

bool may_be_lent(stream_plan *plan, const object *root) {
    return root->kind == OBJECT_RESULT && region_has(plan->blocks, gimple_bb(root->site)) &&
           calls_unseen_code(plan, root->site) && has_lender(plan, facts_of(plan, gimple_bb(root->site))->segment);
}

bool may_get_lent_pointers(stream_plan *plan, const use &made) {
    return is_write(made) && !made.reference && calls_unseen_code(plan, made.statement) &&
           has_lender(plan, made.where->segment);
}

bool owns_all(tree type) {
    return RECORD_OR_UNION_TYPE_P(type) && is_self_contained(type);
}

bool has_shared_data(stream_plan *plan, hash_set<object *> &objects) {
    bool is_found = false;
    for (object *thing : objects) {
        bool is_constant =
            thing->kind == OBJECT_VARIABLE && (TREE_READONLY(thing->decl) || TREE_CODE(thing->decl) == FUNCTION_DECL);
        object *root = root_of(thing);
        if (root->kind == OBJECT_LIBRARY || is_constant || is_within(thing, &plan->vouched_for))
            continue;
        is_found |= root->kind == OBJECT_RESULT && is_per_item(plan, root) ? may_be_lent(plan, root)
                                                                           : !is_items_own(plan, thing);
    }
    return is_found;
}

static bool is_through_lent_pointer(stream_plan *plan, const use &made) {
    const object *whole = whole_of(made.base);
    if (made.is_exempt || made.kind == ACCESS_FREE)
        return false;
    if (whole->kind != OBJECT_POINTEE || is_storage(whole))
        return may_be_lent(plan, whole);
    return is_per_item(plan, root_of(made.base)) && root_of(made.base)->kind != OBJECT_COPY &&
           has_lender(plan, made.where->segment, made.statement);
}

/* The analysis has no target for a pointer that such a function has put in one of the item's variables. */
static bool has_no_target(stream_plan *plan, gimple *statement) {
    if (!gimple_assign_single_p(statement) || gimple_clobber_p(statement) ||
        !effects_of(plan->analysis, statement).accesses.is_empty())
        return false;
    tree reference = gimple_store_p(statement) ? gimple_assign_lhs(statement) : gimple_assign_rhs1(statement);
    return is_memory(reference) && base_pointer(reference) &&
           has_lender(plan, facts_of(plan, gimple_bb(statement))->segment);
}

/* A call with no shared argument may find the pointer in a thread-local variable. */
static bool may_use_what_is_lent(stream_plan *plan, const unseen_call &call) {
    bool has_own = false, has_shared = false;
    for (unsigned i = 0; i < call.flags.length(); i++) {
        tree type = TREE_TYPE(TREE_VEC_ELT(call.made.arguments, i));
        if (!POINTER_TYPE_P(type) && !may_contain_pointers(type))
            continue;
        tree target = POINTER_TYPE_P(type) ? strip_array_types(TREE_TYPE(type)) : type;
        has_own |= call.flags[i] & FOOT_IS_OWN && !SCALAR_FLOAT_TYPE_P(target) && !INTEGRAL_TYPE_P(target);
        has_shared |= !(call.flags[i] & FOOT_IS_OWN);
    }
    return (has_own || !has_shared) && has_lender(plan, call.where->segment, call.statement);
}

/* A prototype does not show the pointers in a container, or further in than the members of an argument. */
static bool has_unlisted_pointers(stream_plan *plan, const unseen_call &call) {
    hash_set<object *> reached;
    plan->analysis->statement = call.statement;
    for (unsigned i = 0; call.made.origin == call.statement && i < call.flags.length(); i++) {
        tree argument = gimple_call_arg(call.statement, i);
        addresses targets;
        if (call.flags[i] & FOOT_LEADS_TO_OWN && POINTER_TYPE_P(TREE_TYPE(argument)) &&
            !owns_all(TREE_TYPE(TREE_TYPE(argument))))
            value_of(plan->analysis, argument, &targets);
        for (const address &target : targets)
            if (is_per_item(plan, root_of(target.base)) && root_of(target.base)->kind != OBJECT_COPY)
                add_reachable(plan->analysis, target.base, &reached);
    }
    return has_shared_data(plan, reached);
}

/* What has no formula */

static bool is_hidden(const stream_plan *plan, const shared_access &access) {
    if (access.is_claimed || access.made.is_locked || access.made.unseen_callee)
        return false;
    unsigned segment = access.where->segment;
    if (access.needs_claim || !access.by_item.is_lost || is_in_order(plan, segment, segment))
        return access.needs_claim;
    for (const shared_access *other : plan->addresses->accesses)
        if (other->where->segment == segment && other->made.writes != access.made.writes && other->by_item.is_lost &&
            may_alias(access, *other))
            return true;
    return false;
}

static bool has_claim_by_note(const stream_plan *plan, gimple *statement) {
    for (const unseen_call *call : plan->addresses->calls)
        if (call->statement == statement && call->has_footprints && call->claim.place)
            return true;
    return false;
}

/* Whether another statement writes, after the claims, to memory of the item's own that the call uses. */
static bool is_filled_after_claims(stream_plan *plan, const unseen_call &call, tree argument) {
    auto comes_between = [&](const use &write) {
        return write.where->segment > plan->addresses->claiming_segment &&
               write.where->segment <= call.where->segment && write.statement != call.statement;
    };
    for (const use &made : plan->uses)
        if (made.statement == call.statement && is_items_own(plan, made.base) && has_writer(plan, made, comes_between))
            return true;
    return is_private_holder(argument) && CONSTANT_CLASS_P(base_of(argument));
}

static bool has_unforeseeable_cell(const footprint &call) {
    for (int i = 1; call.cells && i < TREE_VEC_LENGTH(call.cells); i += 2)
        if (!is_foreseeable(TREE_VEC_ELT(call.cells, i)))
            return true;
    return false;
}

static bool has_access_without_address(stream_plan *plan, gimple *statement) {
    for (const shared_access *access : plan->addresses->accesses) {
        tree start = variable_behind(access->made.address);
        if (access->statement == statement &&
            ((access->made.writes && access->by_item.is_lost) || (VAR_P(start) && DECL_THREAD_LOCAL_P(start))))
            return true;
    }
    return false;
}

/* libspar cannot walk from a struct that is passed by value. */
bool has_hidden_arguments(stream_plan *plan, const unseen_call &call) {
    for (unsigned i = 0; call.claim.place && !call.stretch && i < call.flags.length(); i++) {
        tree argument = TREE_VEC_ELT(call.claim.made.arguments, i);
        if (call.flags[i] & FOOT_LEADS_TO_OWN)
            continue;
        if (AGGREGATE_TYPE_P(TREE_TYPE(argument)) &&
            (has_unforeseeable_cell(call.claim.made) ||
             (call.has_footprints && has_access_without_address(plan, call.statement))))
            return true;
        if (POINTER_TYPE_P(TREE_TYPE(argument)) &&
            (is_unknown(variable_behind(argument)) ||
             (call.flags[i] & FOOT_IS_OWN && is_filled_after_claims(plan, call, argument))))
            return true;
    }
    return false;
}

static bool is_vouched_for(const stream_plan *plan, gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && is_named_shared(plan->mark, callee);
}

bool has_unknown_writes(stream_plan *plan, gimple *statement) {
    for (const unseen_call *call : plan->addresses->calls)
        if (call->statement == statement && !call->stretch &&
            (may_use_what_is_lent(plan, *call) || has_unlisted_pointers(plan, *call)))
            return true;
    for (const use &made : plan->uses)
        if (made.statement == statement && is_write(made) && is_through_lent_pointer(plan, made))
            return true;
    return calls_through_pointer(statement) || (gimple_store_p(statement) && has_no_target(plan, statement)) ||
           (is_gimple_call(statement) && has_access_without_address(plan, statement));
}

static void find_in_replicated_segment(stream_plan *plan, unsigned segment, vec<gimple *> *result) {
    auto_vec<gimple *> borrowing;
    bool writes = false;
    for (const use &made : plan->uses)
        if (made.where->segment == segment && is_through_lent_pointer(plan, made)) {
            borrowing.safe_push(made.statement);
            writes |= is_write(made);
        }
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (facts_of(plan, block)->segment != segment)
                return;
            if (calls_through_pointer(statement) && !has_claim_by_note(plan, statement))
                result->safe_push(statement);
            if (has_no_target(plan, statement)) {
                borrowing.safe_push(statement);
                writes |= gimple_store_p(statement);
            }
        });
    if (writes)
        result->safe_splice(borrowing);
}

/* A serial part is only at risk from what a replicated one has been lent, and may go on changing for later items. */
static void find_in_serial_segment(stream_plan *plan, unsigned segment, vec<gimple *> *result) {
    for (const use &made : plan->uses) {
        const object *root = root_of(made.base);
        if (made.where->segment != segment || !made.callee || made.is_exempt || is_named_as_release(made.callee) ||
            !is_items_own(plan, made.base) || !may_be_lent(plan, root) || !calls_unseen_code(plan, made.statement))
            continue;
        unsigned lending = facts_of(plan, gimple_bb(root->site))->segment;
        if (!is_in_order(plan, lending, lending))
            result->safe_push(made.statement);
    }
}

void find_hiding(stream_plan *plan, unsigned segment, vec<gimple *> *result) {
    for (const shared_access *access : plan->addresses->accesses)
        if (access->where->segment == segment && is_hidden(plan, *access) &&
            !has_claim_by_note(plan, access->statement))
            result->safe_push(access->statement);
    for (const unseen_call *call : plan->addresses->calls)
        if (call->where->segment == segment && call->claim.place && !call->stretch &&
            (has_hidden_arguments(plan, *call) || may_use_what_is_lent(plan, *call) ||
             has_unlisted_pointers(plan, *call)))
            result->safe_push(call->statement);
    if (is_in_order(plan, segment, segment))
        find_in_serial_segment(plan, segment, result);
    else
        find_in_replicated_segment(plan, segment, result);
    for (unsigned i = result->length(); i--;)
        if (is_vouched_for(plan, (*result)[i]))
            result->ordered_remove(i);
}
