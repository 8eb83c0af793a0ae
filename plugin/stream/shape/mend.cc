/* Tries to remove the races of a stream whose stages the programmer has marked. */
#include "gcc-compat.h"

#include "stream/check/check.h"
#include "stream/shape/shape.h"
#include "effects/points-to/paths.h"

static bool is_branch_in_source(const block_facts *facts) {
    return facts->floats && facts->segment == SOURCE && facts->next_stage == NO_STAGE;
}

/* A branch that skips the stages is in the source up to its last statement that must be.  Those that follow one which
   should be in the sink may move instead: in `total = 0; record = 0;` the second does. */
static bool free_branches(stream_plan *plan, const vec<const conflict *> &races) {
    hash_set<gimple *> victims, anchors;
    for (const conflict *race : races)
        for (const use *made : {race->write, race->other})
            if (is_branch_in_source(made->where))
                victims.add(made->statement);
    for (const conflict &found : plan->conflicts)
        for (const use *made : {found.write, found.other}) {
            const use *other = made == found.write ? found.other : found.write;
            if (is_branch_in_source(made->where) && other->where->segment == SOURCE &&
                !is_branch_in_source(other->where) && !(made->print && other->print) &&
                (is_write(*made) || !may_snapshot(plan, *made)) && !victims.contains(made->statement))
                anchors.add(made->statement);
        }
    auto_vec<gimple *> strays;
    auto_vec<block_facts *> behind;
    for (basic_block block : plan->blocks->blocks) {
        block_facts *facts = facts_of(plan, block);
        bool is_behind = false;
        for (edge step : predecessors(block))
            is_behind |= behind.contains(facts_of(plan, step->src));
        for_each_statement(block, [&](gimple *statement) {
            is_behind |= victims.contains(statement);
            if (is_behind && anchors.contains(statement))
                strays.safe_push(statement);
        });
        if (is_behind && is_branch_in_source(facts))
            behind.safe_push(facts);
    }
    for (block_facts *facts : behind)
        facts->segment = sink_segment(plan);
    bool has_moved = move_into_source(plan, strays);
    for (block_facts *facts : behind)
        facts->segment = SOURCE;
    return has_moved;
}

/* A stage's call cannot move, so it is no use moving the others. */
static bool races_in_stage(const vec<const conflict *> &races, const use &write) {
    for (const conflict *race : races)
        if (race->write->base == write.base && ranges_overlap(race->write->bytes, write.bytes) &&
            (race->write->where->function || race->other->where->function))
            return true;
    return false;
}

shape_outcome mend_stream(stream_plan *plan, bool may_move) {
    if (revoke_member_copy(plan))
        return SHAPE_CHANGED;
    auto_vec<const conflict *> races;
    list_races(plan, &races);
    auto_vec<object *> tried, buffers;
    hash_set<gimple *> strays;
    for (const conflict *race : races) {
        object *whole = whole_of(race->write->base);
        bool is_later = is_in_later_part(plan, race->write->where) || is_in_later_part(plan, race->other->where);
        for (object *each : {whole, whole_of(race->other->base)})
            if (!tried.contains(each) && plan->shape->refills.is_empty() &&
                (is_later || race->other->where->segment != SOURCE)) {
                tried.safe_push(each);
                if (can_copy_alone(plan, each))
                    buffers.safe_push(each);
            }
        if (buffers.contains(whole) || buffers.contains(whole_of(race->other->base)) ||
            races_in_stage(races, *race->write) || access_path(*race->write).bit_field())
            continue;
        if (race->other->where->segment == SOURCE)
            strays.add(race->write->statement);
        if (race->write->where->segment == SOURCE)
            strays.add(race->other->statement);
    }
    auto_vec<const use *> late_reads;
    for (const conflict *race : races)
        if (race->write->where->segment < race->other->where->segment && !is_write(*race->other) &&
            plan->shape->refills.is_empty() && is_in_later_part(plan, race->other->where) &&
            !buffers.contains(whole_of(race->other->base)))
            late_reads.safe_push(race->other);
    if (copy_member(plan, late_reads))
        return SHAPE_CHANGED;
    if (may_move && plan->shape->refills.is_empty() && free_branches(plan, races))
        return SHAPE_CHANGED;
    auto_vec<gimple *> in_order;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (strays.contains(statement))
                in_order.safe_push(statement);
        });
    if (may_move && plan->shape->refills.is_empty() && move_into_source(plan, in_order))
        return SHAPE_CHANGED;
    if (!plan->shape->refills.is_empty())
        return SHAPE_KEPT;
    auto_vec<object *> guesses;
    guess_buffers(plan, buffers, &guesses);
    bool copies = !buffers.is_empty() || !guesses.is_empty() || !plan->mark->copies.is_empty();
    return copies && copy_for_items(plan, buffers, guesses) ? SHAPE_CHANGED : SHAPE_KEPT;
}
