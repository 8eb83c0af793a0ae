/* The calls into other files that a stream makes.  What they touch is known only to the loaded program, so the stream gets
   all that it would need for that, and each run decides what to use. */
#include "gcc-compat.h"

#include "stream/plan/addresses.h"
#include "summaries/footprints.h"
#include "options.h"
#include "effects/points-to/pointers.h"
#include "effects/calls/std.h"
#include "effects/portable.h"

static bool is_from(const shared_access &access, const unseen_call &call) {
    return access.statement == call.statement && access.made.origin == call.made.origin && access.made.unseen_callee;
}

static bool is_loose(const footprint &made) {
    pattern bytes = pattern_of(made);
    return bytes.is_lost || (bytes.is_open && !bytes.is_in_list);
}

/* Whether an access with no bounds may meet one of the other direction, or a write has no known start. */
bool has_loose_update(const vec<footprint> &found) {
    for (const footprint &made : found) {
        if (made.arguments || made.unseen_callee || made.is_locked || is_local_address(made.address) || !is_loose(made))
            continue;
        bool is_lost = pattern_of(made).is_lost;
        for (const footprint &other : found) {
            if (other.arguments || !types_may_meet(made, other))
                continue;
            if (is_lost
                    ? other.writes
                    : made.writes != other.writes && operand_equal_p(base_of(made.address), base_of(other.address), 0))
                return true;
        }
    }
    return false;
}

static unsigned with_ownership(unsigned flags, const unseen_call &call, int index) {
    tree type = TREE_TYPE(TREE_VEC_ELT(call.made.arguments, index));
    bool is_owner = flags & FOOT_IS_OWN && POINTER_TYPE_P(type) && has_lifetime(TREE_TYPE(type)) &&
                    !is_plain(TREE_TYPE(type)) && is_self_contained(TREE_TYPE(type));
    return flags | (is_owner ? FOOT_LEADS_TO_OWN : 0);
}

/* The points-to analysis does not tell a call's arguments apart, but memory that the item allocates shows in its address. */
static unsigned flags_by_address(stream_plan *plan, const unseen_call &call, int index) {
    tree argument = TREE_VEC_ELT(call.made.arguments, index);
    unsigned flags = FOOT_ALL_OWN;
    for (const shared_access *access : plan->addresses->accesses)
        if (is_from(*access, call) && access->made.argument == index)
            flags &= access->made.member < 0 && !CONSTANT_CLASS_P(base_of(argument)) ? 0 : FOOT_IS_OWN;
    return with_ownership(flags, call, index);
}

static unsigned flags_by_targets(stream_plan *plan, const unseen_call &call, int index) {
    tree argument = gimple_call_arg(call.statement, index);
    addresses targets;
    plan->analysis->statement = call.statement;
    value_of(plan->analysis, argument, &targets);
    hash_set<object *> reached;
    tree variable = TREE_CODE(argument) == ADDR_EXPR ? get_base_address(TREE_OPERAND(argument, 0)) : argument;
    if (DECL_P(variable))
        collect_reachable(plan->analysis, variable, call.statement, &reached);
    unsigned flags = FOOT_ALL_OWN;
    for (const use &made : plan->uses) {
        if (made.statement != call.statement || !may_be_shared(plan, made))
            continue;
        for (const address &target : targets)
            flags &= whole_of(target.base) == whole_of(made.base) ? 0 : ~0u;
        flags &= is_within(made.base, &reached) ? unsigned(FOOT_IS_OWN) : ~0u;
    }
    return with_ownership(flags, call, index);
}

/* A struct that is passed by value. */
static unsigned flags_of_copy(stream_plan *plan, const unseen_call &call, int index) {
    bool is_direct = call.made.origin == call.statement;
    tree variable = is_direct ? get_base_address(gimple_call_arg(call.statement, index)) : NULL_TREE;
    hash_set<object *> reached;
    if (variable && DECL_P(variable))
        collect_reachable(plan->analysis, variable, call.statement, &reached);
    for (const use &made : plan->uses)
        if (made.statement == call.statement && may_be_shared(plan, made) &&
            (reached.is_empty() || is_within(made.base, &reached)))
            return 0;
    return FOOT_ALL_OWN;
}

void note_own_arguments(stream_plan *plan, unseen_call *call) {
    for (int i = 0; i < TREE_VEC_LENGTH(call->made.arguments); i++) {
        tree type = TREE_TYPE(TREE_VEC_ELT(call->made.arguments, i));
        if (POINTER_TYPE_P(type))
            call->flags.safe_push((call->has_footprints ? flags_by_targets : flags_by_address)(plan, *call, i));
        else
            call->flags.safe_push(AGGREGATE_TYPE_P(type) ? flags_of_copy(plan, *call, i) : 0);
    }
}

void accesses_of_call(const stream_plan *plan, const unseen_call &call, vec<shared_access *> *result) {
    for (shared_access *access : plan->addresses->accesses)
        if (is_from(*access, call))
            result->safe_push(access);
}

static bool may_overlap(const stream_plan *plan, unsigned first, unsigned second) {
    return !is_in_order(plan, first, second) || !is_in_order(plan, second, first);
}

static bool may_overlap(const stream_plan *plan, const shared_access &first, const shared_access &second) {
    return may_overlap(plan, first.where->segment, second.where->segment);
}

static bool have_one_root(const shared_access &first, const shared_access &second) {
    for (const use *one : first.uses)
        for (const use *other : second.uses)
            if (root_of(one->base) == root_of(other->base))
                return true;
    return false;
}

static bool is_in_row(const shared_access &access) {
    tree base = base_of(access.made.address);
    return !access.made.field && TREE_CODE(base) == MEM_REF && !loaded_field(base);
}

static bool are_rivals(const stream_plan *plan, const shared_access &walk, const shared_access &other) {
    return (walk.made.writes || other.made.writes) && walk.where->segment != other.where->segment &&
           may_overlap(plan, walk, other) && !other.made.is_locked &&
           (walk.made.field
                ? (walk.made.field == other.made.field || other.made.unseen_callee) && may_alias(walk, other)
                : have_one_root(walk, other) &&
                      (other.made.unseen_callee || (is_in_row(other) && types_may_meet(walk.made, other.made))));
}

bool walks_into_rival(const stream_plan *plan, const shared_access &walk) {
    if (!walk.by_item.is_lost || walk.made.is_locked || walk.made.unseen_callee)
        return false;
    for (const shared_access *other : plan->addresses->accesses)
        if (are_rivals(plan, walk, *other))
            return true;
    return false;
}

static bool may_reach_shared_memory(const unseen_call &call) {
    for (unsigned i = 0; i < call.flags.length(); i++)
        if (POINTER_TYPE_P(TREE_TYPE(TREE_VEC_ELT(call.made.arguments, i))) && !(call.flags[i] & FOOT_LEADS_TO_OWN))
            return !DECL_IN_SYSTEM_HEADER(call.made.unseen_callee);
    return false;
}

/* Only libspar can tell which members a walk through pointers comes to; see runtime/footprints/contests.h. */
static void prepare_for_contests(stream_plan *plan, unseen_call *call) {
    unsigned own = call->where->segment;
    for (shared_access *other : plan->addresses->accesses)
        if (other->where->segment != own && may_overlap(plan, own, other->where->segment) && other->made.field &&
            !other->made.unseen_callee && can_be_checked(*other) && !is_fixed(other->by_item)) {
            other->needs_claim = true;
            call->needs_claim = true;
        }
    for (const unseen_call *other : plan->addresses->calls)
        call->needs_claim |= other->where->segment != own && may_overlap(plan, own, other->where->segment) &&
                             may_reach_shared_memory(*other);
}

static void prepare_for_rows(stream_plan *plan, unseen_call *call, const shared_access &own) {
    for (shared_access *other : plan->addresses->accesses) {
        if (other->where->segment == own.where->segment || !may_overlap(plan, own, *other) ||
            !have_one_root(own, *other))
            continue;
        for (unsigned i = 0; i < call->flags.length(); i++)
            call->flags[i] |= !own.made.unseen_callee || own.made.argument == int(i) ? FOOT_SHARES_ROOT : 0;
        if (!is_in_row(*other) || !can_be_checked(*other) || is_fixed(other->by_item))
            continue;
        other->is_in_shared_row = true;
        other->needs_claim = true;
        call->needs_claim = true;
    }
}

/* The body's own inner loop has no summary by which to follow it. */
static void prepare_own_walk(stream_plan *plan, shared_access *walk) {
    walk->needs_claim = true;
    walk->claims_everything = true;
    plan->addresses->always_claims = true;
    for (shared_access *other : plan->addresses->accesses)
        other->needs_claim |= are_rivals(plan, *walk, *other) && can_be_checked(*other);
    for (unseen_call *call : plan->addresses->calls)
        call->needs_claim |= may_reach_shared_memory(*call);
}

void prepare_claims_for_calls(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    for (unseen_call *call : checks->calls) {
        auto_vec<shared_access *> own;
        accesses_of_call(plan, *call, &own);
        call->needs_claim = !is_in_order(plan, call->where->segment, call->where->segment);
        for (shared_access *access : checks->accesses)
            if (call->has_footprints && access->statement == call->statement)
                own.safe_push(access);
        for (shared_access *access : own)
            for (shared_access *other : checks->accesses) {
                if (!(access->made.writes || other->made.writes) || !may_overlap(plan, *access, *other) ||
                    !can_be_checked(*other) || !may_alias(*access, *other))
                    continue;
                call->needs_claim = true;
                call->may_clash = true;
                other->needs_claim |= !other->made.unseen_callee && !is_fixed(other->by_item);
            }
        if (!may_reach_shared_memory(*call))
            continue;
        prepare_for_contests(plan, call);
        for (const shared_access *access : own)
            prepare_for_rows(plan, call, *access);
    }
    for (shared_access *access : checks->accesses)
        if (!is_gimple_call(access->statement) && walks_into_rival(plan, *access))
            prepare_own_walk(plan, access);
}
