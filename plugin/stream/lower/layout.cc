#include "gcc-compat.h"

#include "cxx/classes.h"
#include "emit/clean-ups.h"
#include "emit/records.h"
#include "spar/abi-stream.h"
#include "stream/lower/layout.h"
#include "stream/plan/addresses.h"
#include "stream/lower/objects.h"

int resume_value(const stream_layout *layout, basic_block target) {
    for (unsigned i = 0; i < layout->targets.length(); i++)
        if (layout->targets[i] == target)
            return i + 1;
    return ITEM_FINISHED;
}

unsigned elements_alignment(const stream_variable *variable) {
    return MAX(SPAR_BUFFER_ALIGNMENT, TYPE_ALIGN_UNIT(TREE_TYPE(TREE_TYPE(variable->decl))));
}

static void note_step(stream_plan *plan, stream_layout *layout, edge step, vec<basic_block> *entrances) {
    unsigned from = facts_of(plan, step->src)->part, to = part_running(plan, step->dest);
    if (!region_has(plan->blocks, step->dest) && !layout->ways_out.contains(step->dest))
        layout->ways_out.safe_push(step->dest);
    if (from == to)
        return;
    if (to != NO_PART && !layout->targets.contains(step->dest))
        layout->targets.safe_push(step->dest);
    if (to == epilogue_of(plan) || from == sink_of(plan))
        return;
    layout->is_routed |= to != from + 1 || ((*entrances)[to] && (*entrances)[to] != step->dest);
    if (to != NO_PART)
        (*entrances)[to] = step->dest;
}

static void find_targets(stream_plan *plan, stream_layout *layout) {
    auto_vec<basic_block> entrances;
    entrances.safe_grow_cleared(plan->parts.length());
    for (basic_block block : plan->blocks->blocks)
        for (edge step : successors(block))
            note_step(plan, layout, step, &entrances);
}

static bool crosses_a_cut(stream_plan *plan, const stream_layout *layout, tree decl) {
    for (basic_block target : layout->targets)
        if (is_live_at(plan->live, decl, target))
            return true;
    return false;
}

/* A pointer to it may reach any later part, so only the last ones can keep it on their stacks.  Only the source names
   `key` here, yet it must lie in the frame:

       int key = next();
       const int *p = &key;
       look_up(p); */
static bool stays_in_one_part(const stream_plan *plan, const stream_variable *variable) {
    if (is_global_var(variable->decl) || is_made_by_stream(plan, variable) || bitmap_count_bits(variable->parts) > 1)
        return false;
    if (!TREE_ADDRESSABLE(variable->decl) || bitmap_bit_p(variable->parts, epilogue_of(plan)))
        return true;
    const stream_part *sink = plan->parts[sink_of(plan)];
    bool may_be_abandoned = has_lifetime(TREE_TYPE(variable->decl)) && can_unwind_host_of(plan->mark);
    return bitmap_bit_p(variable->parts, sink_of(plan)) && !sink->leaves && !sink->jumps && !may_be_abandoned;
}

static bool is_read_after_owner(const stream_plan *plan, const stream_variable *variable) {
    for (unsigned part = variable->owner + 1; variable->owner != NO_PART && part < epilogue_of(plan); part++)
        if (bitmap_bit_p(variable->parts, part))
            return true;
    return false;
}

static bool needs_frame_field(stream_plan *plan, const stream_layout *layout, const stream_variable *variable) {
    if (variable->role == ROLE_OUTER)
        return variable->is_rewound || is_read_after_owner(plan, variable);
    if (variable->role != ROLE_ITEM)
        return variable->role == ROLE_SURVIVOR;
    if (bitmap_empty_p(variable->parts))
        return false;
    return variable->is_register ? crosses_a_cut(plan, layout, variable->decl) && bitmap_count_bits(variable->parts) > 1
                                 : !stays_in_one_part(plan, variable);
}

static void place_survivor(const stream_plan *plan, stream_layout *layout, stream_variable *variable) {
    variable->assigned_field = add_field(layout->frame, "assigned", unsigned_char_type_node);
    if (!is_unordered(plan))
        return;
    variable->newest_field = add_field(layout->context, "newest", uint64_type_node);
    if (!layout->item_number)
        layout->item_number = add_field(layout->frame, "number", uint64_type_node);
}

static void place_variable(stream_plan *plan, stream_layout *layout, stream_variable *variable) {
    tree decl = variable->decl;
    if (needs_frame_field(plan, layout, variable))
        variable->frame_field = add_field_for(layout->frame, decl);
    if (variable->role == ROLE_SURVIVOR)
        place_survivor(plan, layout, variable);
    if (variable->role == ROLE_ITEM || (variable->role == ROLE_OUTER && is_global_var(decl)))
        return;
    variable->context_field =
        add_field(layout->context, name_of(decl), is_held_by_value(variable) ? TREE_TYPE(decl) : ptr_type_node);
    if (variable->role != ROLE_BUFFER && variable->role != ROLE_COPY)
        return;
    if (variable->is_folded) {
        variable->share_field = add_field(layout->frame, name_of(decl), share_type(variable));
        return;
    }
    if (!variable->has_elements) {
        variable->copies_field = add_field_for(layout->copies, decl);
        return;
    }
    variable->unit_field = add_field(layout->context, "unit", size_type_node);
    variable->bytes_field = add_field(layout->context, "bytes", size_type_node);
    variable->offset_field = add_field(layout->context, "offset", size_type_node);
}

static void place_errno(const stream_plan *plan, stream_layout *layout) {
    for (unsigned part = 0; part < epilogue_of(plan); part++) {
        unsigned flags = plan->parts[part]->flags;
        if (!layout->carried_errno && (flags & (EFFECT_SETS_ERRNO | EFFECT_READS_ERRNO)))
            layout->carried_errno = add_field(layout->context, "error", integer_type_node);
        if (!layout->item_errno && (flags & EFFECT_SETS_ERRNO) && part != sink_of(plan))
            layout->item_errno = add_field(layout->frame, "error", integer_type_node);
    }
}

void lay_out_stream(stream_plan *plan, stream_layout *layout) {
    find_targets(plan, layout);
    tree context = layout->context = new_record(), frame = layout->frame = new_record();
    layout->copies = new_record();
    layout->workers = add_field(context, "workers", long_integer_type_node);
    layout->window = add_field(context, "window", long_integer_type_node);
    layout->frame_bytes = add_field(context, "frame_bytes", size_type_node);
    layout->copies_bytes = add_field(context, "copies_bytes", size_type_node);
    layout->most_in_flight = add_field(context, "most_in_flight", size_type_node);
    layout->in_order_from = add_field(context, "in_order_from", size_type_node);
    layout->needs_claims = add_field(context, "needs_claims", size_type_node);
    layout->resume = add_field(frame, "resume", integer_type_node);
    place_errno(plan, layout);
    if (!plan->logged.is_empty() || undoes_callees(plan) || !plan->lasting_arrays.is_empty() ||
        !plan->addresses->additions.is_empty() || plan->iostream_flags & SPAR_REWINDS_ISTREAMS)
        layout->attachments = add_field(frame, "attachments", ptr_type_node);
    for (stream_variable *variable : plan->variables)
        place_variable(plan, layout, variable);
    place_objects(plan, layout);
    for (lent_variable &lent : plan->lent)
        lent.field = add_field(context, "lent", TYPE_MAIN_VARIANT(TREE_TYPE(lent.decl)));
    for (snapshot &taken : plan->snapshots)
        taken.field = add_field(frame, "snapshot", TREE_TYPE(taken.reference));
    for (saved_bytes &saved : plan->saved)
        saved.field =
            add_field(frame, "saved", build_array_type_nelts(char_type_node, saved.bytes.high - saved.bytes.low));
    finish_record(context, "spar_context");
    finish_record(frame, "spar_frame");
    finish_record(layout->copies, "spar_copies");
}

static bool may_own_memory(tree type) {
    type = strip_array_types(type);
    if (POINTER_TYPE_P(type))
        return !TYPE_READONLY(strip_array_types(TREE_TYPE(type)));
    for (tree field : fields_of(type))
        if (may_own_memory(TREE_TYPE(field)))
            return true;
    return false;
}

bool has_light_items(const stream_plan *plan, const stream_layout *layout) {
    for (const stream_variable *variable : plan->variables)
        if (variable->role == ROLE_BUFFER)
            return false;
    return !may_own_memory(layout->frame);
}
