/* Decides for each conflict that the parts keep its order, that a snapshot mends it, or that it is an error. */
#include "gcc-compat.h"

#include "stream/check/check.h"
#include "stream/check/race-messages.h"
#include "stream/plan/addresses.h"
#include "effects/calls.h"
#include "stream/plan/offload.h"

static unsigned part_of(const use *made) {
    return made->where->part;
}

/* An item has left such a part, and all before it, when the next one enters. */
static bool has_ordered_part(const stream_plan *plan, unsigned first, unsigned last) {
    for (unsigned part = first; part <= last; part++)
        if (part == SOURCE || (plan->parts[part]->is_serial && !is_unordered(plan)))
            return true;
    return false;
}

static bool is_output_of_child(const use *made) {
    return made->callee && libc_flags(made->callee) & CALL_SPAWNS && made->base == library_object("stdout");
}

/* A child that starts at its item's turn prints after all earlier items, and before any later one gets further. */
static bool turn_keeps_order(const stream_plan *plan, const conflict &found) {
    bool is_write_first = part_of(found.write) <= part_of(found.other);
    const use *first = is_write_first ? found.write : found.other, *last = is_write_first ? found.other : found.write;
    return !is_unordered(plan) && is_output_of_child(first) &&
           (is_output_of_child(last) || plan->parts[part_of(last)]->is_serial);
}

static void order_children(stream_plan *plan, const conflict &found) {
    for (const use *made : {found.write, found.other}) {
        stream_part *part = plan->parts[part_of(made)];
        part->orders_children |= is_output_of_child(made);
        part->is_local |= remote_parts && part->orders_children;
    }
}

/* libspar writes an item's output just before the sink takes the item. */
static bool is_ordered_output(const stream_plan *plan, const use *print, const use *other) {
    return print->print && (other->print || part_of(other) == sink_of(plan));
}

bool keeps_order(const stream_plan *plan, const conflict &found) {
    unsigned writer = part_of(found.write), other = part_of(found.other);
    if (found.write->is_exempt || found.other->is_exempt || writer == epilogue_of(plan))
        return true;
    if (other == epilogue_of(plan))
        return found.write->print || is_write(*found.other) || found.other->where->last_leaver <= writer;
    if (writer == other && plan->parts[writer]->is_serial)
        return true;
    if (is_ordered_output(plan, found.write, found.other) || is_ordered_output(plan, found.other, found.write))
        return true;
    if (is_thread_local(*found.write))
        return true; /* thread-locals.cc has the say */
    if (is_claimed(plan, found) ||
        (found.write->is_closures_element && !found.write->is_on_stream && !plan->parts[writer]->is_serial))
        return true;
    if (found.is_always)
        return false;
    return found.distance > 0 ? has_ordered_part(plan, writer, other) : has_ordered_part(plan, other, writer);
}

/* As when the source writes one member, and the sink writes another and then reads the whole. */
static bool is_written_by_reader(const stream_plan *plan, const use &read) {
    if (part_of(&read) == epilogue_of(plan))
        return false;
    for (const use &made : plan->uses)
        if (is_write(made) && part_of(&made) == part_of(&read) && made.base == read.base &&
            ranges_overlap(made.bytes, read.bytes))
            return true;
    return false;
}

static bool snapshot_mends(stream_plan *plan, const conflict &found) {
    unsigned writer = part_of(found.write);
    return found.write->kind == ACCESS_WRITE && plan->parts[writer]->is_serial &&
           writer < found.other->where->first_leaver && may_snapshot(plan, *found.other) &&
           !is_written_by_reader(plan, *found.other);
}

static void add_snapshot(stream_plan *plan, const use *read, unsigned part) {
    if (is_gimple_reg(read->reference))
        return; /* it crosses the cuts as an item's variable does */
    plan->snapshots.safe_push({read->statement, unshare_expr(read->reference), part, NULL_TREE});
    tree base = get_base_address(read->reference);
    if (TREE_CODE(base) == MEM_REF)
        base = TREE_OPERAND(base, 0);
    if (stream_variable *variable = variable_of(plan, base))
        bitmap_set_bit(variable->parts, part);
}

/* By read: the one part whose snapshot mends all its conflicts, or NO_PART. */
static void find_snapshot_parts(stream_plan *plan, const vec<const conflict *> &open,
                                hash_map<const use *, unsigned> *parts) {
    for (const conflict *found : open) {
        bool existed;
        unsigned &part = parts->get_or_insert(found->other, &existed);
        bool mends = snapshot_mends(plan, *found) && (!existed || part == part_of(found->write));
        part = mends ? part_of(found->write) : NO_PART;
    }
    /* A read that follows a write on the way out must see that write. */
    for (const conflict &found : plan->conflicts)
        if (part_of(found.write) == epilogue_of(plan))
            for (const conflict *late : open)
                if (part_of(late->other) == epilogue_of(plan) && late->other->base == found.write->base)
                    parts->put(late->other, NO_PART);
}

static bool child_keeps_order(const stream_plan *plan, const conflict &found) {
    return part_of(found.write) != SOURCE && part_of(found.other) != SOURCE && turn_keeps_order(plan, found);
}

static void find_open_conflicts(stream_plan *plan, vec<const conflict *> *open,
                                hash_map<const use *, unsigned> *snapshot_parts) {
    for (const conflict &found : plan->conflicts)
        if (!keeps_order(plan, found) && !child_keeps_order(plan, found))
            open->safe_push(&found);
    find_snapshot_parts(plan, *open, snapshot_parts);
}

void list_races(stream_plan *plan, vec<const conflict *> *races) {
    auto_vec<const conflict *> open;
    hash_map<const use *, unsigned> snapshot_parts;
    find_open_conflicts(plan, &open, &snapshot_parts);
    for (const conflict *found : open)
        if (*snapshot_parts.get(found->other) == NO_PART)
            races->safe_push(found);
}

bool check_races(stream_plan *plan) {
    for (const conflict &found : plan->conflicts)
        if (!keeps_order(plan, found) && child_keeps_order(plan, found))
            order_children(plan, found);
    auto_vec<const conflict *> open, races;
    hash_map<const use *, unsigned> snapshot_parts;
    find_open_conflicts(plan, &open, &snapshot_parts);
    hash_set<const use *> mended;
    for (const conflict *found : open) {
        unsigned part = *snapshot_parts.get(found->other);
        if (part == NO_PART && part_of(found->other) == epilogue_of(plan))
            plan->late_reads.safe_push(*found);
        else if (part == NO_PART)
            races.safe_push(found);
        else if (!mended.add(found->other))
            add_snapshot(plan, found->other, part);
    }
    report_races(plan, races);
    return races.is_empty();
}
