/* The ways that exceptions take through a stream, once emit/exceptions.h has made them plain edges. */
#include "gcc-compat.h"

#include "emit/landing-pads.h"
#include "stream/plan/plan.h"

static bool starts_handler(basic_block block) {
    bool starts = false;
    for_each_statement(block, [&](gimple *statement) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        starts |= callee && id_equal(DECL_NAME(callee), "__cxa_begin_catch");
    });
    return starts;
}

throw_kind unwinding_on(stream_plan *plan, edge step) {
    return step->flags & EDGE_EH ? thrown_by(gsi_stmt(gsi_last_bb(step->src))) : facts_of(plan, step->src)->unwinding;
}

void follow_exceptions(stream_plan *plan) {
    if (!exception_in(current_function_decl))
        return;
    auto_bitmap normal;
    for (bool changed = true; changed;) {
        changed = false;
        for (basic_block block : plan->blocks->blocks) {
            block_facts *facts = facts_of(plan, block), before = *facts;
            changed |= (block == plan->begin || starts_handler(block)) && bitmap_set_bit(normal, block->index);
            for (edge step : predecessors(block)) {
                if (!region_has(plan->blocks, step->src))
                    continue;
                changed |= !(step->flags & EDGE_EH) && bitmap_bit_p(normal, step->src->index) &&
                           bitmap_set_bit(normal, block->index);
                facts->unwinding = std::max(facts->unwinding, unwinding_on(plan, step));
                facts->follows_throw |=
                    block != plan->next && (step->flags & EDGE_EH || facts_of(plan, step->src)->follows_throw);
            }
            if (bitmap_bit_p(normal, block->index))
                facts->unwinding = NEVER_THROWS;
            changed |= facts->unwinding != before.unwinding || facts->follows_throw != before.follows_throw;
        }
    }
}

bool is_foreseen(stream_plan *plan, edge step) {
    return !is_unlikely(unwinding_on(plan, step)) || plan->shape->handlers.outside == HANDLER_IN_FILE;
}

basic_block block_after(stream_plan *plan, gimple *statement) {
    edge next = normal_edge(gimple_bb(statement));
    if (!next)
        return NULL;
    block_facts facts = *facts_of(plan, gimple_bb(statement));
    facts.block = split_edge(next);
    facts.stage_call = NULL;
    plan->late_facts.safe_push(new block_facts(facts));
    plan->late_blocks.put(facts.block, plan->late_facts.last());
    plan->blocks->blocks.safe_push(facts.block);
    bitmap_set_bit(plan->blocks->members, facts.block->index);
    plan->parts[facts.part]->blocks.safe_push(facts.block);
    return facts.block;
}

bool crosses_with_exception(stream_plan *plan, edge step) {
    return (step->flags & EDGE_EH || facts_of(plan, step->src)->follows_throw) && step->dest != plan->next &&
           part_running(plan, step->dest) != facts_of(plan, step->src)->part;
}

bool parks_exceptions(stream_plan *plan, unsigned part) {
    for (basic_block block : plan->parts[part]->blocks)
        for (edge step : successors(block))
            if (crosses_with_exception(plan, step))
                return true;
    return false;
}

bool takes_exception(stream_plan *plan, basic_block target) {
    for (edge step : predecessors(target))
        if (region_has(plan->blocks, step->src) && crosses_with_exception(plan, step))
            return true;
    return false;
}
