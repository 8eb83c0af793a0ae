/* Finds the atomic counters that a jump can put right.  Items add to them at the same time, so no old value will do; what the
   later items have added is subtracted again. */
#include "gcc-compat.h"

#include "effects/atomics.h"
#include "effects/calls/std.h"
#include "options.h"
#include "spar/abi-claims.h"
#include "stream/check/check.h"
#include "stream/plan/addresses.h"

/* Adds the counters that they change. */
static void search_special_members(bool wants_destructors, hash_set<tree> *counters) {
    atomic_search search;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if ((wants_destructors ? DECL_CXX_DESTRUCTOR_P(node->decl) : DECL_CXX_CONSTRUCTOR_P(node->decl)) &&
            !is_from_std(node->decl))
            search.add_function(node->decl);
    for (const atomic_operation &made : search.found)
        if (made.kind != ATOMIC_LOAD)
            counters->add(made.counter);
}

/* An abandoned item's destructors run all the same, so what they count must stay in step with what the constructors have
   counted.  Adds those counters.  False if they cannot be told from the others. */
static bool find_counters_of_objects(hash_set<tree> *counters) {
    search_special_members(true, counters);
    if (counters->is_empty())
        return true;
    hash_set<tree> constructed;
    search_special_members(false, &constructed);
    for (tree counter : constructed)
        counters->add(counter);
    return !counters->contains(error_mark_node) && !constructed.is_empty();
}

void undo_atomic_sums(stream_plan *plan, unsigned last_part) {
    atomic_search search;
    for (unsigned part = SOURCE; part <= last_part; part++)
        for (basic_block block : plan->parts[part]->blocks)
            search.add_block(block);
    if (search.found.is_empty())
        return;
    hash_set<tree> of_objects, not_summed;
    bool can_undo = find_counters_of_objects(&of_objects);
    for (const atomic_operation &made : search.found)
        if (made.kind != ATOMIC_LOAD && made.kind != ATOMIC_SUM)
            not_summed.add(made.counter);
    for (const atomic_operation &made : search.found) {
        bool may_be_in_kernel = options.gpu && made.holder != current_function_decl;
        if (made.kind == ATOMIC_LOAD || of_objects.contains(made.counter))
            continue;
        if (can_undo && !not_summed.contains(made.counter) && !is_named_shared(plan->mark, made.counter) &&
            !may_be_in_kernel)
            plan->addresses->additions.safe_push(made);
        else if (lang_GNU_CXX() && !may_be_in_kernel && IN_RANGE(counter_bytes(made), 1, SPAR_LARGEST_ATOMIC))
            plan->addresses->diverted.safe_push(made);
        else
            plan->leaves_trace = true;
    }
}
