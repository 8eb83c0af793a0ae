/* The calls into other files that a stream makes.  What they touch is known only to the loaded program, so the stream gets
   all that it would need for that, and each run decides what to use. */
#include "gcc-compat.h"

#include "stream/plan/addresses.h"
#include "summaries/footprints.h"
#include "options.h"

static bool is_from(const shared_access &access, const unseen_call &call) {
    return access.statement == call.statement && access.made.origin == call.made.origin && access.made.unseen_callee;
}

/* The points-to analysis does not tell a call's arguments apart, but memory that the item allocates shows in its address. */
void note_own_arguments(stream_plan *plan, unseen_call *call) {
    for (int i = 0; i < TREE_VEC_LENGTH(call->made.arguments); i++) {
        tree argument = TREE_VEC_ELT(call->made.arguments, i);
        unsigned flags = POINTER_TYPE_P(TREE_TYPE(argument)) ? FOOT_IS_OWN | FOOT_LEADS_TO_OWN : 0;
        for (const shared_access *access : plan->addresses->accesses)
            if (is_from(*access, *call) && access->made.argument == i)
                flags &= access->made.member < 0 && !CONSTANT_CLASS_P(base_of(argument)) ? 0 : FOOT_IS_OWN;
        call->flags.safe_push(flags);
    }
}

void accesses_of_call(const stream_plan *plan, const unseen_call &call, vec<shared_access *> *result) {
    for (shared_access *access : plan->addresses->accesses)
        if (is_from(*access, call))
            result->safe_push(access);
}

static bool may_overlap(const stream_plan *plan, const shared_access &first, const shared_access &second) {
    return !is_in_order(plan, first.where->segment, second.where->segment) ||
           !is_in_order(plan, second.where->segment, first.where->segment);
}

/* Under MPI, claims would keep a stage's state from travelling. */
void prepare_claims_for_calls(stream_plan *plan) {
    address_plan *checks = plan->addresses;
    if (options.mpi && !checks->always_claims)
        return;
    for (unseen_call *call : checks->calls) {
        auto_vec<shared_access *> own;
        accesses_of_call(plan, *call, &own);
        for (shared_access *access : own)
            for (shared_access *other : checks->accesses) {
                if (!(access->made.writes || other->made.writes) || !may_overlap(plan, *access, *other) ||
                    !can_be_checked(*other) || !may_alias(*access, *other))
                    continue;
                call->needs_claim = true;
                other->needs_claim |= !other->made.unseen_callee && !is_fixed(other->by_item);
            }
    }
}
