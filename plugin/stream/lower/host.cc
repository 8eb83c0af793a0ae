/* Replaces a stream's loop with stores into a context, a call of the runtime, and a jump to the way out. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/reach.h"
#include "emit/abi.h"
#include "emit/checks.h"
#include "emit/interposers.h"
#include "emit/clean-ups.h"
#include "spar/abi-stream.h"
#include "stream/lower/lower.h"
#include "stream/lower/writer.h"
#include "stream/plan/offload.h"
#include "stream/plan/prepare.h"
#include "stream/lower/addresses.h"
#include "stream/lower/spares.h"
#include "stream/lower/objects.h"

/* No address space holds more, and sums of such sizes cannot wrap. */
static const unsigned HOST_WIDE_INT MOST_BUFFER_BYTES = HOST_WIDE_INT_1U << 46;

static tree small_number(unsigned value) {
    return build_int_cst(unsigned_type_node, value);
}
static tree size_number(unsigned HOST_WIDE_INT value) {
    return build_int_cst(size_type_node, value);
}

static unsigned group_of(const stream_plan *plan, unsigned part) {
    const stream_part *own = plan->parts[part];
    if (own->stages.is_empty() || (!own->is_serial && !own->replicas))
        return part - 1;
    unsigned first = 1;
    while (!plan->parts[first]->stages.contains(own->stages[0]))
        first++;
    return first - 1;
}

static unsigned alignment_of(const stream_plan *plan, tree record, variable_role role) {
    unsigned alignment = TYPE_ALIGN_UNIT(record);
    for (const stream_variable *variable : plan->variables)
        if (variable->role == role && variable->has_elements)
            alignment = MAX(alignment, elements_alignment(variable));
    return alignment;
}

static bool only_throws(const stream_plan *plan) {
    for (unsigned number = SOURCE + 1; number < epilogue_of(plan); number++) {
        const stream_part *part = plan->parts[number];
        if (!part->only_throws || part->leaves || part->unwinds || part->flags & (EFFECT_SEEN_TO_LEAVE | EFFECT_EXITS))
            return false;
    }
    return true;
}

static bool may_fail(const stream_plan *plan) {
    for (unsigned number = SOURCE + 1; number < epilogue_of(plan); number++)
        if (plan->parts[number]->may_fail)
            return true;
    return false;
}

/* The library's own code only asks about what it has caught itself. */
static bool asks_for_exception(const stream_plan *plan) {
    const char *const ASKING = "__cxa_rethrow current_exception uncaught_exception uncaught_exceptions";
    auto asks = [&](gimple *statement) {
        return is_gimple_call(statement) && gimple_call_fndecl(statement) &&
               is_one_of(name_of(gimple_call_fndecl(statement)), ASKING);
    };
    bool is_found = false;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) { is_found |= asks(statement); });
    reach called(plan->blocks->blocks);
    for (tree callee : called.functions)
        if (!is_from_std(callee) && body_of(callee))
            for (gimple *statement : statements_of(body_of(callee)))
                is_found |= asks(statement);
    return is_found;
}

static unsigned effect_flags(stream_plan *plan) {
    unsigned flags = find_clause(plan->mark, CLAUSE_EAGER) ? SPAR_IS_EAGER : 0;
    flags |= plan->iostream_flags;
    flags |= plan->mark->was_marked_loop ? SPAR_WAS_MARKED : 0;
    flags |= lang_GNU_CXX() ? SPAR_IS_CXX : 0;
    flags |= plan->leaves_trace ? SPAR_LEAVES_TRACE : 0;
    flags |= lang_GNU_CXX() && asks_for_exception(plan) ? SPAR_ASKS_FOR_EXCEPTION : 0;
    flags |= can_unwind_host_of(plan->mark) ? SPAR_HOST_UNWINDS : 0;
    flags |= may_fail(plan) ? SPAR_MAY_FAIL : 0;
    flags |= plan->failure_shows_items ? SPAR_FAILURE_SHOWS_ITEMS : 0;
    flags |= only_throws(plan) ? SPAR_ONLY_THROWS : 0;
    flags |= plan->shape->is_automatic ? SPAR_IS_AUTOMATIC : 0;
    for (basic_block block : plan->blocks->blocks)
        for (edge step : successors(block))
            flags |= deferred_file_effects(plan, step) ? SPAR_DEFERS_EFFECTS : 0;
    return flags;
}

static tree build_descriptor(stream_plan *plan, const stream_layout *layout) {
    leaving_parts last = find_leaving_parts(plan);
    unsigned flags = effect_flags(plan);
    bool is_open = plan->shape->handlers.outside == HANDLER_ELSEWHERE;
    keep_file_calls(plan, last);
    auto_vec<tree> functions, parts;
    for (unsigned part = SOURCE; part < epilogue_of(plan); part++)
        functions.safe_push(outline_part(plan, layout, part));
    for (unsigned part = SOURCE + 1; part < epilogue_of(plan); part++)
        parts.safe_push(abi_constant<spar_part>({
            {&spar_part::run, pointer_to_function(functions[part])},
            {&spar_part::name, pointer_to_string(name_of_part(plan, part))},
            {&spar_part::serial, small_number(plan->parts[part]->is_serial)},
            {&spar_part::replicas, small_number(plan->parts[part]->replicas)},
            {&spar_part::group, small_number(group_of(plan, part))},
            {&spar_part::may_be_abandoned, small_number(plan->parts[part]->may_be_abandoned)},
            {&spar_part::orders_children, small_number(plan->parts[part]->orders_children)},
            {&spar_part::forms, add_part_spare(plan, layout, part, functions[part])},
            {&spar_part::wide, add_wide_part(plan, part, functions[part])},
        }));
    expanded_location place = expand_location(plan->mark->location);
    char *where = xasprintf("%s:%d", place.file, place.line);
    tree value = abi_constant<spar_stream>({
        {&spar_stream::version, small_number(SPAR_ABI_VERSION)},
        {&spar_stream::unordered, small_number(is_unordered(plan))},
        {&spar_stream::where, pointer_to_string(where)},
        {&spar_stream::twins, add_checked_loop(plan->mark, functions)},
        {&spar_stream::source, pointer_to_function(functions[SOURCE])},
        {&spar_stream::parts, pointer_to_structs("spar_parts", parts)},
        {&spar_stream::part_count, size_number(parts.length())},
        {&spar_stream::frame_alignment, size_number(alignment_of(plan, layout->frame, ROLE_BUFFER))},
        {&spar_stream::copies_alignment, size_number(alignment_of(plan, layout->copies, ROLE_COPY))},
        {&spar_stream::attachments_offset,
         size_number(layout->attachments ? int_byte_position(layout->attachments) : 0)},
        {&spar_stream::set_up, pointer_to_function(outline_copies(plan, layout, SET_UP))},
        {&spar_stream::tear_down, pointer_to_function(outline_copies(plan, layout, TEAR_DOWN))},
        {&spar_stream::epilogue, pointer_to_function(outline_part(plan, layout, epilogue_of(plan)))},
        {&spar_stream::copies_flags, size_number(copies_flags(plan))},
        {&spar_stream::combine, pointer_to_function(outline_copies(plan, layout, COMBINE))},
        {&spar_stream::children_stay_out, size_number(plan->children_stay_out)},
        {&spar_stream::has_light_items, size_number(has_light_items(plan, layout))},
        {&spar_stream::assumptions, plan->assumptions},
        {&spar_stream::first_claimed_part, size_number(plan->addresses->first_claimed_part)},
        {&spar_stream::last_claimed_part, size_number(plan->addresses->last_claimed_part)},
        {&spar_stream::awaits_claims_itself, size_number(!plan->addresses->late.is_empty())},
        {&spar_stream::log_key,
         plan->addresses->log_key ? pointer_to_variable(plan->addresses->log_key) : null_pointer_node},
        {&spar_stream::last_jumper, size_number(last.jumper)},
        {&spar_stream::last_leaver, size_number(last.leaver)},
        {&spar_stream::last_possible_leaver, size_number(last.possible_leaver)},
        {&spar_stream::last_thrower, size_number(last.thrower)},
        {&spar_stream::has_handler, pointer_to_function(is_open ? runtime_function(RUNTIME_HAS_HANDLER) : NULL_TREE)},
        {&spar_stream::effect_flags, size_number(flags)},
        {&spar_stream::printing_parts, build_int_cstu(uint64_type_node, plan->printing_parts)},
        {&spar_stream::checking_parts, build_int_cstu(uint64_type_node, plan->checking_parts)},
        {&spar_stream::abandon, pointer_to_function(outline_abandonment(plan, layout))},
    });
    free(where);
    need_interposer(RUNTIME_NEEDS_EXIT);
    return define_constant("spar_stream", value);
}

static unsigned index_of(const stream_plan *plan, const clause *given) {
    return given - &plan->mark->clauses[0];
}

static tree value_or(const stream_plan *plan, clause_kind kind, HOST_WIDE_INT otherwise) {
    const clause *given = find_clause(plan->mark, kind);
    return given ? clause_value(marker_in(plan->begin), index_of(plan, given))
                 : build_int_cst(long_integer_type_node, otherwise);
}

static tree size_operation(tree_code code, tree left, tree right) {
    return fold_build2(code, size_type_node, fold_convert(size_type_node, left), fold_convert(size_type_node, right));
}

/* Places the run-time elements of each variable with `role` after `record`, and returns the whole size. */
static tree place_buffers(basic_block block, const stream_plan *plan, tree context, tree record, variable_role role) {
    tree end = TYPE_SIZE_UNIT(record), is_absurd = size_zero_node;
    for (const stream_variable *variable : plan->variables) {
        if (variable->role != role || !variable->has_elements)
            continue;
        unsigned index = index_of(plan, variable->given);
        tree count = fold_convert(size_type_node, clause_value(marker_in(plan->begin), index));
        tree unit = clause_unit(marker_in(plan->begin), index), slack = size_number(elements_alignment(variable) - 1);
        tree most = size_operation(TRUNC_DIV_EXPR, size_number(MOST_BUFFER_BYTES),
                                   size_operation(MAX_EXPR, unit, size_one_node));
        tree bytes = emit_value(block, size_operation(MULT_EXPR, count, unit));
        tree offset = emit_value(block, size_operation(BIT_AND_EXPR, size_operation(PLUS_EXPR, end, slack),
                                                       fold_build1(BIT_NOT_EXPR, size_type_node, slack)));
        emit_assign(block, member_of(context, variable->unit_field), unit);
        emit_assign(block, member_of(context, variable->bytes_field), bytes);
        emit_assign(block, member_of(context, variable->offset_field), offset);
        is_absurd = size_operation(BIT_IOR_EXPR, is_absurd, emit_value(block, compare(GT_EXPR, count, most)));
        end = size_operation(PLUS_EXPR, offset, bytes);
    }
    return size_operation(BIT_IOR_EXPR, end, size_operation(MINUS_EXPR, size_zero_node, is_absurd));
}

/* A loop that runs again sees the values of its last run, even if nothing else names them. */
static bool is_kept(stream_plan *plan, const stream_variable *variable) {
    return variable->is_register && variable->context_field && variable->is_assigned &&
           (variable->is_named_outside || is_live_at(plan->live, variable->decl, plan->begin));
}

static void fill_context(basic_block block, stream_plan *plan, const stream_layout *layout, tree context) {
    emit_assign(block, member_of(context, layout->workers), value_or(plan, CLAUSE_WORKERS, 0));
    emit_assign(block, member_of(context, layout->window),
                plan->reason_for_order ? integer_one_node
                                       : emit_window(block, plan, value_or(plan, CLAUSE_WINDOW, SPAR_NO_WINDOW)));
    emit_assign(block, member_of(context, layout->frame_bytes),
                place_buffers(block, plan, context, layout->frame, ROLE_BUFFER));
    emit_assign(block, member_of(context, layout->copies_bytes),
                place_buffers(block, plan, context, layout->copies, ROLE_COPY));
    emit_assign(block, member_of(context, layout->most_in_flight), size_number(0));
    emit_assign(block, member_of(context, layout->in_order_from), size_number(0));
    emit_assign(block, member_of(context, layout->needs_claims), size_number(plan->addresses->always_claims));
    for (const lent_variable &lent : plan->lent)
        emit_assign(block, member_of(context, lent.field), lent.decl);
    emit_comparisons(block, plan, context);
    if (layout->carried_errno)
        emit_assign(block, member_of(context, layout->carried_errno),
                    object_at(emit_value(block, build_call_to(runtime_function(RUNTIME_ERRNO_LOCATION), {})),
                              integer_type_node));
    for (const stream_variable *variable : plan->variables)
        if (variable->newest_field)
            emit_assign(block, member_of(context, variable->newest_field), integer_zero_node);
    for (const stream_variable *variable : plan->variables)
        if (variable->context_field && variable->role != ROLE_BUFFER)
            emit_quiet_assign(block, member_of(context, variable->context_field),
                              is_held_by_value(variable) ? variable->decl : address_of(variable->decl));
}

static void take_way_out(basic_block block, const stream_layout *layout, tree way) {
    if (layout->ways_out.is_empty()) {
        emit_statement(block, build_call_to(builtin_decl_explicit(BUILT_IN_UNREACHABLE), {}));
        return gimple_call_set_ctrl_altering(gsi_stmt(gsi_last_bb(block)), true);
    }
    auto_vec<switch_case> cases;
    for (basic_block target : layout->ways_out) {
        cases.safe_push({int(cases.length()), new_block()});
        emit_goto(cases.last().target, target);
    }
    basic_block last = cases.pop().target;
    emit_switch(block, way, cases, last);
}

void lower_stream(stream_plan *plan) {
    input_location = plan->mark->location;
    if (plan->reason_for_order)
        warning_at(input_location, 0, "items run in order, since %s", plan->reason_for_order);
    stream_layout layout;
    lay_out_stream(plan, &layout);
    instrument_blocks(plan, &layout);
    keep_terms(plan);
    tree descriptor = build_descriptor(plan, &layout), context = create_tmp_var(layout.context, "context");
    descriptor = plan->offload ? remote_parts->describe(plan, &layout, descriptor) : address_of(descriptor);

    basic_block block = new_block();
    redirect_edge_succ(single_succ_edge(plan->begin), block);
    fill_context(block, plan, &layout, context);
    tree run = runtime_function(plan->offload ? RUNTIME_STREAM_OFFLOAD : RUNTIME_STREAM_RUN);
    tree way = emit_value(block, build_call_to(run, {descriptor, address_of(context)}));
    gcall *call = last_call_before(gsi_last_bb(block));
    for (const stream_variable *variable : plan->variables)
        if (is_kept(plan, variable))
            emit_assign(block, variable->decl, member_of(context, variable->context_field));
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, gimple_build_assign(context, build_clobber(layout.context)), GSI_NEW_STMT);
    take_way_out(block, &layout, way);
    let_run_throw(plan->mark, call);
}
