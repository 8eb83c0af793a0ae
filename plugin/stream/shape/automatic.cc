/* Cuts a stream that has no marked stage.  It first hopes that every buffer can be copied, and drops those that cannot. */
#include "gcc-compat.h"

#include "stream/shape/partition.h"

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
static std::unique_ptr<partition> find_partition(stream_plan *plan, vec<object *> *buffers) {
    auto_vec<object *> hoped;
    list_buffers(plan, &hoped);
    for (;;) {
        hash_set<object *> copied;
        for (object *whole : hoped)
            copied.add(whole);
        std::unique_ptr<partition> parts(new partition(plan, &copied));
        buffers->truncate(0);
        unsigned before = hoped.length();
        for (unsigned i = hoped.length(); i--;) {
            if (!needs_copy(plan, hoped[i]))
                continue;
            if (can_copy(plan, hoped[i]))
                buffers->safe_push(hoped[i]);
            else
                hoped.ordered_remove(i);
        }
        if (hoped.length() == before && (buffers->is_empty() || copy_for_items(plan, *buffers, true)))
            return parts;
        if (hoped.length() < before)
            continue;
        for (object *whole : *buffers) {
            auto_vec<object *> alone;
            alone.safe_push(whole);
            for (unsigned i = hoped.length(); i--;)
                if (hoped[i] == whole && !copy_for_items(plan, alone, true))
                    hoped.ordered_remove(i);
        }
        if (hoped.length() == before)
            hoped.truncate(0);
    }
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
        bool is_heavy = is_in_inner_loop(plan, node->block);
        for_each_statement(node->block, [&](gimple *statement) { is_heavy |= weight_of(statement) >= HEAVY / 4; });
        is_past_work |= node->in_body && is_heavy && !carriers.contains(node);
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
    enclose_stage(parts.plan, blocks, new_stage(location, given, callee ? name_of(callee) : NULL));
}

shape_outcome choose_stages(stream_plan *plan, bool may_move) {
    for (basic_block block : plan->blocks->blocks)
        facts_of(plan, block)->floats = true;
    find_conflicts(plan);
    auto_vec<object *> buffers;
    std::unique_ptr<partition> parts = find_partition(plan, &buffers);
    if (may_move && move_strays(*parts))
        return SHAPE_CHANGED;
    if (!parts->stage_count) {
        report_no_overlap(*parts);
        return SHAPE_REFUSED;
    }
    plan->shape->is_automatic = true;
    if (!buffers.is_empty() || !plan->mark->copies.is_empty())
        copy_for_items(plan, buffers);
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
