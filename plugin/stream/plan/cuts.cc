/* Finds a stream's blocks and stage calls, and how an item may flow through them. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "stream/plan/isolate.h"
#include "stream/plan/plan.h"
#include "stream/plan/whole-stores.h"
#include "emit/code.h"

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

static gcall *as_stage_call(const stream_plan *plan, gimple *statement) {
    return is_gimple_call(statement) && is_stage_of(plan->mark, gimple_call_fndecl(statement))
               ? as_a<gcall *>(statement)
               : NULL;
}

static const annotation *stage_marked_in(basic_block block, marker_kind kind) {
    return marker_in(block) ? marker_annotation(marker_in(block), kind) : NULL;
}

static bool spread_forwards(const block_facts *from, block_facts *to) {
    unsigned stages_behind =
        MAX(from->stage != NO_STAGE && from->stage != to->stage ? from->stage + 1 : 0, from->stages_behind);
    bool changed = stages_behind > to->stages_behind || (from->in_body && !to->in_body);
    to->stages_behind = MAX(to->stages_behind, stages_behind);
    to->in_body |= from->in_body;
    return changed;
}

static bool spread_backwards(block_facts *from, const block_facts *to) {
    unsigned next_stage = MIN(to->stage == from->stage ? NO_STAGE : to->stage, to->next_stage);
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

/* A stage within the statements is part of them.  What only leads out of the loop is not. */
static void claim_blocks(stream_plan *plan, block_facts *first, const annotation *stage) {
    auto_vec<block_facts *> pending;
    for (pending.safe_push(first); !pending.is_empty();) {
        block_facts *facts = pending.pop();
        if (facts->function)
            continue;
        facts->function = stage->stages[0];
        for (edge step : successors(facts->block))
            if (stage_marked_in(facts->block, MARKER_STAGE_END) != stage && is_inside_item(plan, step) &&
                facts_of(plan, step->dest)->continues)
                pending.safe_push(facts_of(plan, step->dest));
    }
}

/* A stage that is called in the loop's test or increment is a plain call of the source's. */
static void find_stage(stream_plan *plan, block_facts *facts, hash_set<const annotation *> *entered) {
    if (!facts->in_body || facts->function)
        return;
    if (const annotation *stage = stage_marked_in(facts->block, MARKER_STAGE)) {
        facts->stage_call = entered->add(stage) ? NULL : as_a<gcall *>(marker_in(facts->block));
        return claim_blocks(plan, facts, stage);
    }
    for_each_statement(facts->block, [&](gimple *statement) {
        if (!as_stage_call(plan, statement) || plan->shape->is_automatic)
            return;
        facts->stage_call = as_stage_call(plan, statement);
        facts->function = gimple_call_fndecl(statement);
    });
}

static bool comes_first(const stream_plan *plan, const block_facts *stage, const block_facts *other) {
    if (!plan->shape->is_automatic)
        return may_precede(plan, stage, other);
    return stage_marked_in(stage->block, MARKER_STAGE)->id < stage_marked_in(other->block, MARKER_STAGE)->id;
}

/* Stages are in the order of the text, where the control flow allows. */
static void number_stages(stream_plan *plan) {
    plan->stages.truncate(0);
    hash_set<const annotation *> entered;
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        find_stage(plan, facts, &entered);
        if (!facts->stage_call)
            continue;
        unsigned place = plan->stages.length();
        while (place && comes_first(plan, facts, plan->stages[place - 1]))
            place--;
        plan->stages.safe_insert(place, facts);
    }
    hash_map<tree, unsigned> numbers;
    for (unsigned stage = 0; stage < plan->stages.length(); stage++) {
        plan->stages[stage]->stage = stage;
        numbers.put(plan->stages[stage]->function, stage);
    }
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        if (facts->function && !facts->stage_call)
            facts->stage = *numbers.get(facts->function);
    }
}

bool survey(stream_plan *plan) {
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
    follow_exceptions(plan);
    follow_flow(plan);
    number_stages(plan);
    follow_flow(plan);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        facts->floats = facts->in_body && !facts->function && (facts->continues || facts->next_stage != NO_STAGE) &&
                        facts->stages_behind < MIN(facts->next_stage, plan->stages.length());
    }
    return true;
}

/* A floating block may begin in one part and end in another, so each statement that does something ends a block.  Here
   `i++` stays in the source, and `puts` goes to the sink:

       if (is_escape(a[i])) { i++; puts("escape"); continue; } */
void split_statements(basic_block block) {
    auto_vec<gimple *> ends;
    for_each_statement(block, [&](gimple *statement) {
        tree target = gimple_get_lhs(statement);
        if (stmt_ends_bb_p(statement) || gimple_clobber_p(statement) || is_marker(statement))
            return;
        if (is_gimple_call(statement) || (target && (!is_gimple_reg(target) || !DECL_ARTIFICIAL(target))) ||
            (gimple_assign_load_p(statement) && !is_folded_copy(gimple_assign_rhs1(statement))))
            ends.safe_push(statement);
    });
    while (!ends.is_empty())
        split_block(block, ends.pop());
}

static void insert_marker(edge step, marker_kind kind, const annotation *stage) {
    gimple_stmt_iterator at = gsi_start_bb(split_edge(step));
    gsi_insert_seq_after(&at, lower_statement(build_marker(kind, stage)), GSI_NEW_STMT);
}

/* An item makes its claims in the last block before a stage, and no code can follow a marker or a call that may throw.
   Returns the new way in. */
static edge leave_room_on(edge entry) {
    return marker_in(entry->src) || has_abnormal_or_eh_outgoing_edge_p(entry->src) ? single_succ_edge(split_edge(entry))
                                                                                   : entry;
}

void enclose_stage(stream_plan *plan, hash_set<basic_block> *blocks, const annotation *stage) {
    auto_vec<edge> entries, exits;
    for (basic_block block : plan->blocks->blocks) {
        if (!blocks->contains(block))
            continue;
        for (edge step : predecessors(block))
            if (!blocks->contains(step->src))
                entries.safe_push(step);
        for (edge step : successors(block))
            if (!blocks->contains(step->dest) && region_has(plan->blocks, step->dest) &&
                (step->dest == plan->next || facts_of(plan, step->dest)->continues))
                exits.safe_push(step);
    }
    for (edge step : entries)
        insert_marker(leave_room_on(step), MARKER_STAGE, stage);
    for (edge step : exits)
        insert_marker(step, MARKER_STAGE_END, stage);
}

void find_inner_loop(stream_plan *plan, basic_block member, hash_set<basic_block> *blocks) {
    auto_bitmap ahead;
    auto_vec<basic_block> pending;
    for (pending.safe_push(member); !pending.is_empty();)
        for (edge step : successors(pending.pop()))
            if (is_inside_item(plan, step) && bitmap_set_bit(ahead, step->dest->index))
                pending.safe_push(step->dest);
    for (pending.safe_push(member); !pending.is_empty();)
        for (edge step : predecessors(pending.pop()))
            if (is_inside_item(plan, step) && bitmap_bit_p(ahead, step->src->index) && !blocks->add(step->src))
                pending.safe_push(step->src);
}

/* An inner loop that holds a stage is a stage as a whole.  Returns whether there was one. */
static bool enclose_inner_loop(stream_plan *plan) {
    for (const block_facts *first : plan->stages) {
        hash_set<basic_block> blocks;
        find_inner_loop(plan, first->block, &blocks);
        if (blocks.is_empty())
            continue;
        stage_options given = options_of_stage(first->function);
        for (const block_facts *other : plan->stages) {
            given.serial |= blocks.contains(other->block) && options_of_stage(other->function).serial;
            given.local |= blocks.contains(other->block) && options_of_stage(other->function).local;
        }
        given.replicas = given.serial ? 0 : given.replicas;
        enclose_stage(plan, &blocks, new_stage(gimple_location(first->stage_call), given, shown_name(first->function)));
        return true;
    }
    return false;
}

bool cut_stream(stream_plan *plan) {
    if (plan->mark->function != current_function_decl) {
        error_at(plan->mark->location, "a stream cannot stand inside an OpenMP construct; move it into a function");
        return false;
    }
    if (!survey(plan))
        return false;
    if (find_clause(plan->mark, CLAUSE_COLLAPSE)) {
        collapse_loops(plan);
        survey(plan);
    }
    while (enclose_inner_loop(plan))
        survey(plan);
    auto_vec<gcall *> calls;
    for (basic_block block : plan->blocks->blocks) {
        if (!facts_of(plan, block)->stage_call)
            continue;
        for_each_statement(block, [&](gimple *statement) {
            if (as_stage_call(plan, statement))
                calls.safe_push(as_stage_call(plan, statement));
        });
    }
    for (gcall *call : calls)
        isolate_stage_call(plan->mark, call);
    for (const block_facts *stage : plan->stages)
        if (single_pred_p(stage->block))
            leave_room_on(single_pred_edge(stage->block));
    if (!survey(plan))
        return false;
    for (basic_block block : plan->blocks->blocks) {
        mark_whole_stores(plan->mark, block);
        if (facts_of(plan, block)->floats ||
            (plan->stages.is_empty() && facts_of(plan, block)->in_body && !is_in_inner_loop(plan, block)))
            split_statements(block);
    }
    return survey(plan);
}
