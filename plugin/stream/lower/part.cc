/* Builds the function of each part: a loop over frames around a copy of its blocks.  See spar/abi-stream.h. */
#include "gcc-compat.h"

#include "emit/tuning.h"
#include "spar/abi-stream.h"
#include "stream/lower/writer.h"
#include "stream/lower/objects.h"

namespace {

/* What the source and the later parts have beyond the epilogue. */
struct frame_loop {
    tree cursor, stride, outcome;
    tree stack = NULL_TREE;              /* restored after each item */
    auto_vec<tree> borrowed, own_values; /* the thread-locals that have the caller's values, and what they had */
    basic_block top;                     /* has `frame` */
    basic_block passed, done;            /* the item is ready for the next part; the call ends */
};

} // namespace

static tree number(int value) {
    return build_int_cst(integer_type_node, value);
}

static tree pointer_sized_builtin(built_in_function first) {
    return builtin_decl_explicit(built_in_function(first + exact_log2(POINTER_SIZE_UNITS)));
}

static tree cursor_member(const frame_loop &loop, size_t offset) {
    return fold_build_pointer_plus_hwi(loop.cursor, offset);
}

static tree has_room(part_writer *writer, const frame_loop &loop) {
    tree end = build_call_to(pointer_sized_builtin(BUILT_IN_ATOMIC_LOAD_1),
                             {cursor_member(loop, offsetof(spar_cursor, end)), number(MEMMODEL_RELAXED)});
    return compare(LT_EXPR, fold_convert(pointer_sized_int_node, writer->frame), end);
}

static bool allocates_on_stack(const stream_part *part) {
    bool allocates = false;
    for (basic_block block : part->blocks)
        for_each_statement(block, [&](gimple *statement) { allocates |= gimple_alloca_call_p(statement); });
    return allocates;
}

static void open_loop(part_writer *writer, frame_loop *loop) {
    loop->cursor = outline_argument(writer->copy, 1);
    writer->frame = emit_value(writer->block, object_at(loop->cursor, ptr_type_node, offsetof(spar_cursor, frame)));
    writer->copies = emit_value(writer->block, object_at(loop->cursor, ptr_type_node, offsetof(spar_cursor, copies)));
    loop->stride = emit_value(writer->block, object_at(loop->cursor, size_type_node, offsetof(spar_cursor, stride)));
    loop->outcome = new_variable(integer_type_node, "outcome");
    emit_assign(writer->block, loop->outcome, number(SPAR_DONE));
    if (allocates_on_stack(writer->plan->parts[writer->part]))
        loop->stack = emit_value(writer->block, build_call_to(builtin_decl_explicit(BUILT_IN_STACK_SAVE), {}));
    loop->top = new_block();
    loop->passed = new_block();
    loop->done = new_block();
    for (const lent_variable &lent : writer->plan->lent)
        if (lent.part == writer->part && !TREE_READONLY(lent.decl)) {
            tree own = *loop->own_values.safe_push(new_variable(TREE_TYPE(lent.field), "own"));
            emit_assign(writer->block, own, lent.decl);
            emit_assign(writer->block, lent.decl, writer->in_context(lent.field));
            loop->borrowed.safe_push(lent.decl);
        }
    receive_variables(writer);
    receive_errno(writer);
    note_exceptions(writer);
}

/* x86 compilers have the instruction only under -mprfchw, though all processors with 64 bits accept it. */
static void prefetch(basic_block block, tree address, bool for_writing) {
#ifdef TARGET_PRFCHW
    if (for_writing && TARGET_64BIT) {
        vec<tree, va_gc> *inputs = NULL;
        tree constraint = build_tree_list(NULL_TREE, build_string(sizeof "r", "r"));
        vec_safe_push(inputs, build_tree_list(constraint, emit_value(block, fold_convert(size_type_node, address))));
        gasm *instruction = gimple_build_asm_vec("prefetchw {(%q0)|[%q0]}", inputs, NULL, NULL, NULL);
        gimple_asm_set_volatile(instruction, true);
        gimple_stmt_iterator end = gsi_last_bb(block);
        return gsi_insert_after(&end, instruction, GSI_NEW_STMT);
    }
#endif
    emit_statement(block, build_call_to(builtin_decl_explicit(BUILT_IN_PREFETCH), {address, number(for_writing)}));
}

/* Other cores have last had the frames, and a cheap item takes less time than a line needs to come from there. */
static void prefetch_frames(part_writer *writer) {
    const HOST_WIDE_INT LARGEST_FRAME = 128, DISTANCE = 2048;
    if ((writer->part == SOURCE || writer->is_sink()) && int_size_in_bytes(writer->layout->frame) <= LARGEST_FRAME)
        prefetch(writer->block, fold_build_pointer_plus_hwi(writer->frame, DISTANCE), writer->part == SOURCE);
}

static void close_loop(part_writer *writer, const frame_loop &loop) {
    writer->block = loop.passed;
    if (writer->is_sink()) {
        commit_survivors(writer);
        fold_shares(writer);
        end_objects(writer);
    }
    publish_state(writer);
    if (loop.stack)
        emit_statement(writer->block, build_call_to(builtin_decl_explicit(BUILT_IN_STACK_RESTORE), {loop.stack}));
    prefetch_frames(writer);
    emit_assign(writer->block, writer->frame, fold_build_pointer_plus(writer->frame, loop.stride));
    emit_statement(writer->block, build_call_to(pointer_sized_builtin(BUILT_IN_ATOMIC_STORE_1),
                                                {cursor_member(loop, offsetof(spar_cursor, frame)), writer->frame,
                                                 number(MEMMODEL_RELEASE)}));
    basic_block full = writer->part == SOURCE ? new_block() : loop.done;
    emit_branch(writer->block, has_room(writer, loop), loop.top, full);
    if (writer->part == SOURCE) {
        emit_assign(full, writer->frame, build_call_to(runtime_function(RUNTIME_STREAM_ADVANCE), {loop.cursor}));
        emit_branch(full, writer->frame, loop.top, loop.done);
    }
    writer->block = loop.done;
    for (unsigned i = 0; i < loop.borrowed.length(); i++)
        emit_assign(writer->block, loop.borrowed[i], loop.own_values[i]);
    return_variables(writer);
    return_errno(writer);
    emit_return(writer->block, loop.outcome);
}

/* What follows an empty item in the source may as well use the same frame, unless something piles up there. */
static void drop_if_room(part_writer *writer, const frame_loop &loop) {
    if (writer->layout->attachments || loop.stack)
        return;
    for (const frame_object &made : writer->layout->objects)
        if (!made.destruction)
            return;
    for (const stream_variable *variable : writer->plan->variables)
        if (variable->is_folded && bitmap_bit_p(variable->parts, SOURCE))
            return;
    basic_block full = new_block();
    emit_branch(writer->block, has_room(writer, loop), outline_copy_of(writer->copy, writer->plan->next), full);
    writer->block = full;
}

static void announce_deferred_effects(part_writer *writer, const frame_loop &loop, edge step) {
    if (unsigned flags = deferred_file_effects(writer->plan, step))
        emit_statement(writer->block, build_call_to(runtime_function(RUNTIME_ITEM_DEFERS_EFFECTS),
                                                    {loop.cursor, number((flags & EFFECT_CHANGES_FILES) != 0)}));
}

static void leave_part(part_writer *writer, const frame_loop &loop, basic_block target) {
    stream_plan *plan = writer->plan;
    const stream_layout *layout = writer->layout;
    bool leaves_loop = part_running(plan, target) == epilogue_of(plan);
    if (target == plan->next && writer->part == SOURCE)
        drop_if_room(writer, loop);
    if (target != plan->next)
        store_crossing(writer, target);
    end_item_errno(writer);
    if (leaves_loop || (layout->is_routed && !writer->is_sink()))
        emit_assign(writer->block, writer->in_frame(layout->resume), number(resume_value(layout, target)));
    if (!leaves_loop)
        return emit_goto(writer->block, loop.passed);
    /* The sink's own errno is newer than the item's. */
    if (writer->is_sink() && layout->item_errno)
        emit_assign(writer->block, writer->in_frame(layout->item_errno),
                    object_at(writer->errno_pointer, integer_type_node));
    emit_assign(writer->block, loop.outcome,
                number(writer->part != SOURCE && only_exits(plan, target) ? SPAR_EXITS : SPAR_JUMPS));
    emit_goto(writer->block, loop.done);
}

/* Calls `visit` with each edge that leaves the part's blocks, and `writer` at that edge. */
template <typename visitor> static void for_each_exit(part_writer *writer, visitor visit) {
    for (basic_block block : writer->plan->parts[writer->part]->blocks)
        for (edge step : successors(block)) {
            if (region_has(writer->plan->blocks, step->dest) && part_running(writer->plan, step->dest) == writer->part)
                continue;
            writer->block = outline_exit(writer->copy, step);
            visit(step);
        }
}

static void return_way_out(part_writer *writer, basic_block target) {
    end_objects(writer);
    commit_survivors(writer);
    return_variables(writer);
    unsigned way = 0;
    while (writer->layout->ways_out[way] != target)
        way++;
    emit_return(writer->block, number(way));
}

/* Ends the block in hand with a jump to where the item goes on in this part, or else to `otherwise`. */
static void dispatch(part_writer *writer, basic_block otherwise) {
    basic_block from = writer->block;
    auto_vec<switch_case> cases;
    for (basic_block target : writer->layout->targets) {
        if (part_running(writer->plan, target) != writer->part)
            continue;
        cases.safe_push({.value = resume_value(writer->layout, target), .target = writer->block = new_block()});
        resume_exceptions(writer, target);
        if (!region_has(writer->plan->blocks, target)) {
            return_way_out(writer, target);
            continue;
        }
        if (writer->plan->shape->is_automatic && !integer_zerop(writer->plan->assumptions) &&
            writer->part < sink_of(writer->plan))
            emit_statement(writer->block,
                           build_call_to(runtime_function(RUNTIME_ITEM_ENTERS), {size_int(writer->part)}));
        load_crossing(writer, target);
        emit_goto(writer->block, outline_copy_of(writer->copy, target));
    }
    bool always_enters = writer->is_epilogue() || !writer->layout->is_routed;
    if (always_enters && !cases.is_empty())
        otherwise = cases.pop().target;
    emit_switch(from, writer->in_frame(writer->layout->resume), cases, otherwise);
}

static void begin_item(part_writer *writer) {
    bind_frame(writer);
    begin_item_errno(writer);
    if (writer->part != SOURCE)
        return;
    clear_shares(writer);
    begin_objects(writer);
}

static void write_looping_part(part_writer *writer) {
    stream_plan *plan = writer->plan;
    frame_loop loop;
    open_loop(writer, &loop);
    outline_blocks(writer->copy, plan->parts[writer->part]->blocks, plan->next);
    note_errno_assignments(writer);
    if (writer->part == SOURCE)
        begin_item(writer);
    emit_goto(writer->block, writer->part == SOURCE ? outline_copy_of(writer->copy, plan->begin) : loop.top);
    writer->block = loop.top;
    if (writer->part != SOURCE || plan->next)
        begin_item(writer);
    if (writer->part != SOURCE)
        dispatch(writer, loop.passed);
    else /* without `next`, the only item is on its way out in a later part */
        emit_goto(writer->block, plan->next ? outline_copy_of(writer->copy, plan->next) : loop.done);
    for_each_exit(writer, [&](edge step) {
        announce_deferred_effects(writer, loop, step);
        free_unconstructed(writer, step);
        park_exceptions(writer, step);
        leave_part(writer, loop, step->dest);
    });
    close_loop(writer, loop);
}

static void write_epilogue(part_writer *writer) {
    writer->frame = outline_argument(writer->copy, 1);
    receive_variables(writer);
    outline_blocks(writer->copy, writer->plan->parts[writer->part]->blocks);
    bind_frame(writer);
    rewind_state(writer, outline_argument(writer->copy, 2));
    commit_survivors(writer);
    fold_shares(writer);
    basic_block has_exited = new_block(), goes_on = new_block();
    emit_return(has_exited, number(0));
    emit_branch(writer->block, outline_argument(writer->copy, 3), has_exited, goes_on);
    writer->block = goes_on;
    receive_errno(writer);
    begin_item_errno(writer);
    dispatch(writer, has_exited);
    for_each_exit(writer, [&](edge step) { return_way_out(writer, step->dest); });
}

static outline *begin_part(const stream_plan *plan, unsigned part) {
    tree host = current_function_decl;
    if (part == epilogue_of(plan))
        return begin_outline(host, "epilogue", integer_type_node,
                             {{"spar_context", ptr_type_node},
                              {"spar_frame", ptr_type_node},
                              {"spar_part", unsigned_type_node},
                              {"spar_has_exited", unsigned_type_node}});
    return begin_outline(host,
                         part == SOURCE          ? "source"
                         : part == sink_of(plan) ? "sink"
                                                 : "stage",
                         integer_type_node, {{"spar_context", ptr_type_node}, {"spar_cursor", ptr_type_node}});
}

/* An exception on another rank must come home. */
static exception_filter filter_of(const stream_plan *plan, unsigned part) {
    const stream_handlers &handlers = plan->shape->handlers;
    if (part == epilogue_of(plan) || plan->offload || handlers.is_in_loop || handlers.outside == HANDLER_IN_FILE)
        return PASSES_NONE;
    return handlers.outside == NO_HANDLER ? PASSES_ALL : PASSES_IF_UNHANDLED;
}

tree outline_part(stream_plan *plan, const stream_layout *layout, unsigned part) {
    part_writer writer;
    writer.plan = plan;
    writer.layout = layout;
    writer.part = part;
    writer.copy = begin_part(plan, part);
    outline_filter(writer.copy, filter_of(plan, part));
    writer.block = outline_entry(writer.copy);
    writer.context = outline_argument(writer.copy, 0);
    if (writer.is_epilogue())
        write_epilogue(&writer);
    else
        write_looping_part(&writer);
    tree function = finish_outline(writer.copy);
    if (!writer.is_epilogue() && !plan->parts[part]->stages.is_empty())
        tune_stage(function);
    return function;
}

tree outline_part_spare(stream_plan *plan, const stream_layout *layout, unsigned part) {
    part_writer writer;
    writer.plan = plan;
    writer.layout = layout;
    writer.part = part;
    writer.copy = begin_outline(
        current_function_decl, "items", void_type_node,
        {{"items", ptr_type_node}, {"begin", ptr_type_node}, {"end", ptr_type_node}, {"record", ptr_type_node}});
    writer.block = outline_entry(writer.copy);
    auto given = [&](unsigned argument, tree type, size_t offset) {
        return emit_value(writer.block, object_at(outline_argument(writer.copy, argument), type, offset));
    };
    writer.context = given(0, ptr_type_node, offsetof(spar_items, context));
    writer.frame = new_variable(ptr_type_node, "frame");
    tree frames = given(0, ptr_type_node, offsetof(spar_items, frames)), end = given(2, ssizetype, 0);
    tree item = new_variable(ssizetype, LEVEL_NAME);
    emit_assign(writer.block, item, given(1, ssizetype, 0));
    receive_variables(&writer);

    frame_loop loop = {};
    loop.stride = TYPE_SIZE_UNIT(layout->frame);
    basic_block test = new_block();
    loop.top = new_block();
    loop.passed = new_block();
    loop.done = new_block();
    emit_goto(writer.block, test);
    emit_branch(test, compare(LT_EXPR, item, end), loop.top, loop.done);
    emit_return(loop.done);
    outline_blocks(writer.copy, plan->parts[part]->blocks, plan->next);
    writer.block = loop.top;
    emit_assign(writer.block, writer.frame,
                fold_build_pointer_plus(frames, size_binop(MULT_EXPR, fold_convert(sizetype, item), loop.stride)));
    bind_frame(&writer);
    dispatch(&writer, loop.passed);
    for_each_exit(&writer, [&](edge step) { leave_part(&writer, loop, step->dest); });
    writer.block = loop.passed;
    publish_state(&writer);
    emit_assign(writer.block, item, build2(PLUS_EXPR, ssizetype, item, ssize_int(1)));
    emit_goto(writer.block, test);
    tree function = finish_unused_outline(writer.copy);
    tune_stage(function);
    return function;
}
