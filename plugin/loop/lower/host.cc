/* Replaces each marked loop with stores into a context, a call of the runtime, and loads of the last values.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/records.h"
#include "loop/check/calls.h"
#include "loop/lower/functions.h"
#include "loop/loop.h"
#include "options.h"

static const char CONTEXT_TYPE_NAME[] = "spar_loop_context";

void finish_context_record(tree record) {
    finish_record(record, CONTEXT_TYPE_NAME);
}

bool is_loop_context(const_tree decl) {
    tree type = TREE_TYPE(decl);
    return VAR_P(decl) && TYPE_ARTIFICIAL(type) && TYPE_IDENTIFIER(type) &&
           id_equal(TYPE_IDENTIFIER(type), CONTEXT_TYPE_NAME);
}

static const char DISTRIBUTED[] = "spar distributed";

bool is_distributed_context(const_tree decl) {
    return VAR_P(decl) && lookup_attribute(DISTRIBUTED, DECL_ATTRIBUTES(decl));
}

bool runs_marked_loop(const gimple *statement) {
    return is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(RUNTIME_LOOP_RUN);
}

static void lay_out_records(loop_body *body) {
    tree context = body->context_type = new_record(), record = body->record_type = new_record();
    for (tree &field : body->count_fields)
        field = add_field(context, "count", uint64_type_node);
    for (capture &captured : body->captures) {
        tree type = TREE_TYPE(captured.variable);
        captured.field =
            add_field(context, name_of(captured.variable), captured.by_reference ? build_pointer_type(type) : type);
        if (captured.declared_size)
            captured.size_field = add_field(context, "size", ssizetype);
    }
    for (copied_variable &copied : body->copies) {
        bool in_context = copied.kind == copied_variable::IN_CONTEXT;
        copied.field = add_field(context, name_of(copied.given->variable), in_context ? copied.type : ptr_type_node);
        if (!in_context)
            copied.size_field = add_field(context, "size", ssizetype);
    }
    for (last_value &result : body->last_values) {
        result.field = add_field(context, name_of(result.variable), TREE_TYPE(result.variable));
        result.value_field = add_field(record, name_of(result.variable), TREE_TYPE(result.variable));
        result.assigned_field = add_field(record, "assigned", unsigned_char_type_node);
        if (is_distributed(body->nest->mark))
            result.flag_field = add_field(context, "assigned", unsigned_char_type_node);
    }
    finish_context_record(context);
    finish_record(record, "spar_loop_record");
}

static bool always_runs(const loop_nest *nest, unsigned levels) {
    for (unsigned d = 0; d < levels; d++)
        if (!integer_nonzerop(nest->levels[d].count))
            return false;
    return true;
}

static void fill_context(basic_block block, const loop_body &body, tree context) {
    const loop_nest *nest = body.nest;
    for (unsigned d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        emit_assign(block, member_of(context, body.count_fields[d]),
                    d < nest->depth ? nest->levels[d].count : integer_one_node);
    for (const capture &captured : body.captures) {
        emit_assign(block, member_of(context, captured.field),
                    captured.by_reference ? address_of(captured.variable) : captured.variable);
        if (captured.size_field)
            emit_assign(block, member_of(context, captured.size_field), captured.declared_size);
    }
    for (const copied_variable &copied : body.copies) {
        emit_assign(block, member_of(context, copied.field),
                    copied.kind == copied_variable::BY_REFERENCE ? address_of(copied.variable) : copied.variable);
        if (copied.size_field)
            emit_assign(block, member_of(context, copied.size_field), copied.size);
    }
    for (const last_value &result : body.last_values)
        if (result.kind != ASSIGNED_ALWAYS || !always_runs(nest, nest->depth))
            emit_assign(block, member_of(context, result.field), result.variable);
    /* These copy variables that the body may never read, and that need have no value then.  */
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
}

/* An inner index is set only if every level around it has run.  */
static void set_final_indices(basic_block *block, const loop_nest *nest, basic_block after) {
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        if (d > 0 && !always_runs(nest, d)) {
            basic_block ran = new_block();
            emit_branch(*block, nest->levels[d - 1].count, ran, after);
            *block = ran;
        }
        if (!nest->mark->locals->contains(level.index))
            emit_assign(*block, level.index, index_after(level, level.first, level.count));
    }
}

static void replace_loop(const loop_body &body, tree descriptor, basic_block before, basic_block after) {
    basic_block block = new_block();
    redirect_edge_succ(single_succ_edge(before), block);
    tree context = create_tmp_var(body.context_type, "context");
    if (is_distributed(body.nest->mark))
        DECL_ATTRIBUTES(context) = build_tree_list(get_identifier(DISTRIBUTED), NULL_TREE);
    fill_context(block, body, context);
    emit_statement(block,
                   build_call_to(runtime_function(RUNTIME_LOOP_RUN), {address_of(descriptor), address_of(context)}));
    for (const last_value &result : body.last_values)
        emit_assign(block, result.variable, member_of(context, result.field));
    for (const copied_variable &copied : body.copies)
        if (copied.kind == copied_variable::IN_CONTEXT)
            emit_assign(block, copied.variable, member_of(context, copied.field));
    set_final_indices(&block, body.nest, after);
    emit_goto(block, after);
}

static basic_block find_marker(const annotation *mark, marker_kind kind) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (marker_in(block, mark, kind))
            return block;
    return NULL;
}

static const annotation *marked_loop_in(basic_block block) {
    const annotation *mark = marker_in(block) ? marker_annotation(marker_in(block), MARKER_BEGIN) : NULL;
    return mark && mark->kind == ANNOTATION_LOOP ? mark : NULL;
}

namespace {

/* One analysis serves every loop of a function, since each is checked before any of its statements change.  */
struct lowering {
    function_analysis *analysis;
    bool is_called; /* from this file, and so perhaps from a marked loop */
    hash_set<const annotation *> lowered;

    bool lower(const annotation *mark, bool is_inner);
    bool lower_inner_loops(loop_body *body, basic_block entry);
};

/* The pool runs an inner loop as it is written.  A kernel calls it, like one in another function.  */
bool lowering::lower_inner_loops(loop_body *body, basic_block entry) {
    auto_vec<const annotation *> inner;
    for (basic_block block : body->blocks.blocks)
        if (const annotation *mark = marked_loop_in(block))
            inner.safe_push(mark);
    for (const annotation *mark : inner)
        if (!lower(mark, true))
            return false;
    if (inner.is_empty() || !options.gpu)
        return true;
    body->blocks.blocks.truncate(0);
    body->blocks.exits.truncate(0);
    bitmap_clear(body->blocks.members);
    return find_region(&body->blocks, entry, body->nest->mark, MARKER_NEXT);
}

bool lowering::lower(const annotation *mark, bool is_inner) {
    if (lowered.add(mark))
        return true;
    basic_block before = find_marker(mark, MARKER_BEGIN), entry = find_marker(mark, MARKER_BODY);
    basic_block after = find_marker(mark, MARKER_END);
    if (!before || !entry || !after) {
        error_at(mark->location, "a marked loop must be entered at its start, and its test must be able to end it");
        return false;
    }
    if (!check_distribution_clauses(mark, is_inner))
        return false;
    loop_body body;
    body.nest = nest_of(mark);
    if (!find_region(&body.blocks, entry, mark, MARKER_NEXT) || !check_range_calls(analysis, body.nest) ||
        (!is_inner && !check_body_calls(analysis, body)) || !sort_variables(&body, after))
        return false;

    input_location = mark->location;
    lay_out_records(&body);
    tree runner = options.serial || is_inner ? NULL_TREE : outline_runner(body);
    if (!lower_inner_loops(&body, entry))
        return false;
    input_location = mark->location;
    lowered_loop *loop = new lowered_loop();
    loop->nest = body.nest;
    loop->is_inner = is_inner;
    loop->vouched = new shared_calls(mark);
    outline_iteration(body, loop);
    if (options.gpu && (is_inner || is_called))
        loop->member = outline_member(body, loop);
    if (runner || options.gpu) {
        loop->descriptor = build_loop_descriptor(body, runner);
        replace_loop(body, loop->descriptor, before, after);
        delete_unreachable_blocks();
    }
    finish_later(loop);
    return true;
}

} // namespace

static void lower_loops(const vec<const annotation *> &marks) {
    normalize_function();
    cgraph_node *node = cgraph_node::get(current_function_decl);
    lowering state;
    state.is_called = node->callers || node->address_taken || node->has_aliases_p();
    state.analysis = analyze_calls();
    for (const annotation *mark : marks)
        if (!state.lower(mark, false))
            break;
    free_analysis(state.analysis);
}

static void lower_function() {
    auto_vec<const annotation *> marks;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            const annotation *mark = marker_annotation(gsi_stmt(at), MARKER_BODY);
            if (mark && mark->kind == ANNOTATION_LOOP)
                marks.safe_push(mark);
        }
    /* An outer mark comes before those inside it.  */
    marks.qsort([](const void *a, const void *b) {
        return int((*static_cast<const annotation *const *>(a))->id - (*static_cast<const annotation *const *>(b))->id);
    });
    if (!marks.is_empty())
        lower_loops(marks);
    remove_markers(ANNOTATION_LOOP);
    repair_function();
}

void lower_marked_loops() {
    auto_vec<cgraph_node *> hosts;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (holds_markers(node))
            hosts.safe_push(node);
    location_t saved = input_location;
    for (unsigned i = hosts.length(); i--;) { /* in the order of the source */
        push_cfun(DECL_STRUCT_FUNCTION(hosts[i]->decl));
        lower_function();
        pop_cfun();
    }
    if (any_loop_is_lowered() && options.gpu && !seen_error())
        cgraph_build_static_cdtor('I', build_call_to(runtime_function(RUNTIME_DEVICE_PREPARE), {}),
                                  DEFAULT_INIT_PRIORITY);
    input_location = saved;
}
