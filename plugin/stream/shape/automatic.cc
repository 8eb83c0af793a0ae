/* Cuts a stream that has no marked stage.  It first hopes that every buffer can be copied, and drops those that cannot. */
#include "gcc-compat.h"

#include "stream/shape/partition.h"
#include "cxx/classes.h"

/* Whether a later part would meet another item there. */
static bool needs_copy(stream_plan *plan, const object *whole) {
    for (const conflict &found : plan->conflicts) {
        const block_facts *writer = found.write->where, *other = found.other->where;
        if (whole_of(found.write->base) != whole && whole_of(found.other->base) != whole)
            continue;
        bool is_snapshot = found.write->kind == ACCESS_WRITE && writer->segment % 2 == 0 &&
                           writer->segment <= other->segment && may_snapshot(plan, *found.other);
        if ((is_in_later_part(plan, writer) || is_in_later_part(plan, other)) &&
            (writer->segment != other->segment || writer->segment % 2) && !is_snapshot)
            return true;
    }
    return false;
}

static void list_buffers(stream_plan *plan, vec<object *> *buffers) {
    hash_set<object *> seen;
    for (const conflict &found : plan->conflicts)
        for (const use *made : {found.write, found.other})
            if (!made->is_on_file && !made->print && !made->is_exempt &&
                !(made->reference && is_gimple_reg(made->reference)) && !seen.add(whole_of(made->base)))
                buffers->safe_push(whole_of(made->base));
}

/* Leaves in `buffers` those that the result relies on. */
static std::unique_ptr<partition> find_partition(stream_plan *plan, vec<object *> *buffers, bool counts_on_claims) {
    auto_vec<object *> all;
    list_buffers(plan, &all);
    hash_map<object *, copy_hope> hopes;
    for (object *whole : all)
        hopes.put(whole, COPY_TO_WRITE);
    for (;;) {
        std::unique_ptr<partition> parts(new partition(plan, &hopes, counts_on_claims));
        auto_vec<object *> failed;
        buffers->truncate(0);
        for (object *whole : all)
            if (*hopes.get(whole) != NO_COPY && needs_copy(plan, whole))
                (can_copy(plan, whole) ? buffers : &failed)->safe_push(whole);
        if (failed.is_empty() && (buffers->is_empty() || copy_for_items(plan, *buffers, vNULL, true)))
            return parts;
        for (unsigned i = 0; failed.is_empty() && i < buffers->length(); i++)
            if (!can_copy_alone(plan, (*buffers)[i]))
                failed.safe_push((*buffers)[i]);
        if (failed.is_empty())
            failed.safe_splice(*buffers);
        bool has_writer = false;
        for (object *whole : failed)
            has_writer |= *hopes.get(whole) == COPY_TO_WRITE;
        for (object *whole : failed)
            hopes.put(whole, has_writer ? COPY_TO_READ : NO_COPY);
    }
}

static bool has_work_between(stream_plan *plan, const component &cycle, const block_facts *write, basic_block read) {
    for (const block_facts *node : cycle.nodes)
        if (node != write && is_work(plan, node) && (!write->in_body || leads_to(plan, write->block, node->block)) &&
            (node->block == read || leads_to(plan, node->block, read)))
            return true;
    return false;
}

/* Work stays in order if it, or what follows it, reads a member that an earlier statement refills. */
static bool copy_member_for_work(partition &parts) {
    stream_plan *plan = parts.plan;
    auto_vec<const use *> reads;
    for (const component *cycle : parts.components)
        for (const conflict *found : cycle->carriers) {
            const use &write = *found->write, &read = *found->other;
            if (!is_write(read) && !(write.kind == ACCESS_WRITE && may_snapshot(plan, read)) &&
                *parts.by_block.get(read.where->block) == cycle && !reads.contains(&read) &&
                has_work_between(plan, *cycle, write.where, read.where->block))
                reads.safe_push(&read);
        }
    return copy_member(plan, reads);
}

/* A statement that belongs with the source takes all that comes before it there too.  Those behind the first heavy node may
   move instead, so for that the source is taken to end there. */
static bool move_strays(partition &parts) {
    stream_plan *plan = parts.plan;
    const component &source = **parts.by_block.get(plan->begin);
    hash_set<const block_facts *> carriers;
    hash_set<gimple *> statements;
    for (const conflict *found : source.carriers)
        for (const use *made : {found->write, found->other})
            if (is_write(*made) || !may_snapshot(plan, *made)) {
                carriers.add(made->where);
                statements.add(made->statement);
            }
    auto_vec<gimple *> strays;
    bool is_past_work = false;
    for (block_facts *node : source.nodes) {
        is_past_work |= is_work(plan, node) && !carriers.contains(node);
        if (!is_past_work || !node->in_body)
            continue;
        node->segment = 1;
        for_each_statement(node->block, [&](gimple *statement) {
            if (statements.contains(statement))
                strays.safe_push(statement);
        });
    }
    bool has_moved = move_into_source(plan, strays);
    for (block_facts *node : source.nodes)
        node->segment = SOURCE;
    return has_moved;
}

/* Work that stands between the read and the write of what is carried is serial only for that reason. */
static bool free_work(partition &parts) {
    bool has_moved = false;
    for (const component *each : parts.components) {
        hash_set<gimple *> carriers, work;
        for (const conflict *found : each->carriers)
            for (const use *made : {found->write, found->other})
                carriers.add(made->statement);
        auto_vec<gimple *> operands;
        for (const block_facts *node : each->nodes)
            for_each_statement(node->block, [&](gimple *statement) {
                if (!node->in_body || is_in_inner_loop(parts.plan, node->block))
                    return;
                if (is_gimple_assign(statement) && is_gimple_reg(gimple_assign_lhs(statement)))
                    operands.safe_push(statement);
                else if (weight_of(statement) >= HEAVY / 4 && !carriers.contains(statement))
                    work.add(statement);
            });
        has_moved |= !carriers.is_empty() && !work.is_empty() && delay_operands(parts.plan, operands, &work);
    }
    return has_moved;
}

static void mark_stage(const partition &parts, unsigned segment, hash_set<basic_block> *blocks) {
    const component *heaviest = NULL;
    stage_options given = {};
    for (const component *each : parts.components) {
        if (each->segment != segment)
            continue;
        given.is_unvouched |= each->is_unvouched;
        if (each->heaviest && (!heaviest || each->weight > heaviest->weight))
            heaviest = each;
    }
    location_t location = heaviest ? gimple_location(heaviest->heaviest) : parts.plan->mark->location;
    tree callee = heaviest && heaviest->nodes.length() == 1 && is_gimple_call(heaviest->heaviest)
                      ? gimple_call_fndecl(heaviest->heaviest)
                      : NULL_TREE;
    enclose_stage(parts.plan, blocks,
                  new_stage(location, given, callee && !is_from_std(callee) ? shown_name(callee) : NULL));
}

shape_outcome choose_stages(stream_plan *plan, bool may_move) {
    if (revoke_member_copy(plan))
        return SHAPE_CHANGED;
    for (basic_block block : plan->blocks->blocks)
        facts_of(plan, block)->floats = true;
    find_conflicts(plan);
    auto_vec<object *> buffers;
    std::unique_ptr<partition> parts = find_partition(plan, &buffers, false);
    if (may_move && (free_work(*parts) || move_strays(*parts)))
        return SHAPE_CHANGED;
    if (!parts->stage_count)
        parts = find_partition(plan, &buffers, true);
    if (copy_member_for_work(*parts))
        return SHAPE_CHANGED;
    if (!parts->stage_count) {
        report_no_overlap(*parts);
        return SHAPE_REFUSED;
    }
    plan->shape->is_automatic = true;
    note_serial_work(*parts);
    auto_vec<object *> guesses;
    guess_buffers(plan, buffers, &guesses);
    if (!buffers.is_empty() || !guesses.is_empty() || !plan->mark->copies.is_empty())
        copy_for_items(plan, buffers, guesses);
    for (unsigned segment = SOURCE; segment <= 2 * parts->stage_count; segment++) {
        hash_set<basic_block> blocks;
        for (const component *each : parts->components)
            for (const block_facts *node : each->nodes)
                if (each->segment == segment) {
                    blocks.add(node->block);
                    plan->shape->segments.put(node->block, segment);
                }
        if (segment % 2)
            mark_stage(*parts, segment, &blocks);
    }
    return SHAPE_CHANGED;
}
