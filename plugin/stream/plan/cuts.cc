/* Finds a stream's blocks and stage calls, and how an item may flow through them. */
#include "gcc-compat.h"

#include "stream/plan/isolate.h"
#include "stream/plan/plan.h"
#include "stream/plan/whole-stores.h"

bool is_inside_item(const stream_plan *plan, edge step) {
    return step->dest != plan->next && region_has(plan->blocks, step->src) && region_has(plan->blocks, step->dest);
}

bool leads_to(const stream_plan *plan, basic_block block, basic_block target) {
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(block); !pending.is_empty();)
        for (edge step : successors(pending.pop()))
            if (is_inside_item(plan, step) && bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(step->dest);
    return bitmap_bit_p(visited, target->index);
}

bool is_in_inner_loop(stream_plan *plan, basic_block block) {
    return leads_to(plan, block, block);
}

static gcall *as_stage_call(gimple *statement) {
    return is_gimple_call(statement) && is_stage(gimple_call_fndecl(statement)) ? as_a<gcall *>(statement) : NULL;
}

static bool spread_forwards(const block_facts *from, block_facts *to) {
    unsigned stages_behind = MAX(from->stage_call ? from->stage + 1 : 0, from->stages_behind);
    bool changed = stages_behind > to->stages_behind || (from->in_body && !to->in_body);
    to->stages_behind = MAX(to->stages_behind, stages_behind);
    to->in_body |= from->in_body;
    return changed;
}

static bool spread_backwards(block_facts *from, const block_facts *to) {
    unsigned next_stage = MIN(to->stage, to->next_stage);
    bool changed = next_stage < from->next_stage || (to->continues && !from->continues);
    from->next_stage = MIN(from->next_stage, next_stage);
    from->continues |= to->continues;
    return changed;
}

static void follow_flow(stream_plan *plan) {
    const vec<basic_block> &order = plan->blocks->blocks;
    for (bool changed = true; changed;) {
        changed = false;
        for (basic_block block : order)
            for (edge step : successors(block))
                if (is_inside_item(plan, step))
                    changed |= spread_forwards(facts_of(plan, block), facts_of(plan, step->dest));
        for (unsigned i = order.length(); i--;)
            for (edge step : successors(order[i]))
                if (is_inside_item(plan, step))
                    changed |= spread_backwards(facts_of(plan, order[i]), facts_of(plan, step->dest));
    }
}

static bool may_precede(const stream_plan *plan, const block_facts *stage, const block_facts *other) {
    return linemap_compare_locations(line_table, gimple_location(stage->stage_call),
                                     gimple_location(other->stage_call)) > 0 &&
           !leads_to(plan, other->block, stage->block);
}

/* Stages are in the order of the text, where the control flow allows.
   A stage that is called in the loop's test or increment is a plain call of the source's. */
static void number_stages(stream_plan *plan) {
    plan->stages.truncate(0);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        for_each_statement(block, [&](gimple *statement) {
            if (facts->in_body && as_stage_call(statement))
                facts->stage_call = as_stage_call(statement);
        });
        if (!facts->stage_call)
            continue;
        unsigned place = plan->stages.length();
        while (place && may_precede(plan, facts, plan->stages[place - 1]))
            place--;
        plan->stages.safe_insert(place, facts);
    }
    for (unsigned stage = 0; stage < plan->stages.length(); stage++)
        plan->stages[stage]->stage = stage;
}

static bool survey(stream_plan *plan) {
    delete plan->blocks;
    plan->blocks = new region;
    if (!find_region(plan->blocks, plan->begin, plan->mark))
        return false;
    plan->facts.empty();
    for (basic_block block : plan->blocks->blocks) {
        block_facts facts = {};
        facts.block = block;
        facts.stage = facts.next_stage = NO_STAGE;
        facts.in_body = marker_in(block, plan->mark, MARKER_BODY);
        for (edge step : successors(block))
            facts.continues |= marker_in(step->dest, plan->mark, MARKER_NEXT) != NULL;
        if (marker_in(block, plan->mark, MARKER_NEXT))
            plan->next = block;
        plan->facts.put(block, facts);
    }
    follow_flow(plan);
    number_stages(plan);
    follow_flow(plan);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        facts->floats = facts->in_body && !facts->stage_call && (facts->continues || facts->next_stage != NO_STAGE) &&
                        facts->stages_behind < MIN(facts->next_stage, plan->stages.length());
    }
    return true;
}

/* A floating block may begin in one part and end in another, so each statement that does something ends a block.  Here
   `i++` stays in the source, and `puts` goes to the sink:

       if (is_escape(a[i])) { i++; puts("escape"); continue; } */
static void split_floating(basic_block block) {
    auto_vec<gimple *> ends;
    for_each_statement(block, [&](gimple *statement) {
        tree target = gimple_get_lhs(statement);
        if (stmt_ends_bb_p(statement) || gimple_clobber_p(statement) || is_marker(statement))
            return;
        if (is_gimple_call(statement) || (target && (!is_gimple_reg(target) || !DECL_ARTIFICIAL(target))) ||
            gimple_assign_load_p(statement))
            ends.safe_push(statement);
    });
    while (!ends.is_empty())
        split_block(block, ends.pop());
}

static bool check_stage_calls(stream_plan *plan) {
    if (plan->stages.is_empty()) {
        error_at(plan->mark->location, "this stream calls no stage in its body; give a function that it calls "
                                       "%<__attribute__((spar_stage))%>, or remove the pragma");
        return false;
    }
    bool is_right = true;
    for (const block_facts *facts : plan->stages) {
        if (facts->next_stage > facts->stage)
            continue;
        auto_diagnostic_group group;
        error_at(gimple_location(facts->stage_call),
                 "the stage %qD is called in an inner loop; make that loop the stream, or move it into a stage",
                 gimple_call_fndecl(facts->stage_call));
        inform(plan->mark->location, "the stream is here");
        is_right = false;
    }
    return is_right;
}

bool cut_stream(stream_plan *plan) {
    if (plan->mark->function != current_function_decl) {
        error_at(plan->mark->location, "a stream cannot stand inside an OpenMP construct; move it into a function");
        return false;
    }
    if (!survey(plan))
        return false;
    auto_vec<gcall *> calls;
    for (basic_block block : plan->blocks->blocks) {
        if (!facts_of(plan, block)->stage_call)
            continue;
        for_each_statement(block, [&](gimple *statement) {
            if (as_stage_call(statement))
                calls.safe_push(as_stage_call(statement));
        });
    }
    for (gcall *call : calls)
        isolate_stage_call(plan->mark, call);
    if (!survey(plan) || !check_stage_calls(plan))
        return false;
    for (basic_block block : plan->blocks->blocks) {
        mark_whole_stores(plan->mark, block);
        if (facts_of(plan, block)->floats)
            split_floating(block);
    }
    return survey(plan);
}
