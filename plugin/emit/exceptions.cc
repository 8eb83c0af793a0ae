#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/exceptions.h"
#include "emit/landing-pads.h"
#include "emit/outline.h"
#include "except.h"
#include "roots.h"
#include "spar/abi-cxx.h"
#include "effects/calls/std.h"

static gimple *last_in(basic_block block) {
    return gsi_stmt(gsi_last_bb(block));
}

static edge exception_edge(basic_block block) {
    for (edge step : successors(block))
        if (step->flags & EDGE_EH)
            return step;
    return NULL;
}

/* The blocks from `entry` on, up to the loop's markers of the other kinds.  Those are the `ends`. */
static void collect_blocks(const annotation *mark, basic_block entry, std::initializer_list<marker_kind> kinds,
                           vec<basic_block> *blocks, vec<basic_block> *ends) {
    auto_bitmap visited;
    blocks->safe_push(entry);
    for (unsigned next = 0; next < blocks->length(); next++)
        for (edge step : successors((*blocks)[next])) {
            if (step->flags & EDGE_ABNORMAL || step->dest->index == EXIT_BLOCK ||
                !bitmap_set_bit(visited, step->dest->index))
                continue;
            bool is_end = false;
            for (marker_kind kind : kinds)
                is_end |= marker_in(step->dest, mark, kind) != NULL;
            (is_end ? ends : blocks)->safe_push(step->dest);
        }
}

/* The statement that passes an exception on, if that is all that follows the marker's block. */
static gresx *resumption_after(basic_block block) {
    while (single_succ_p(block) && (block = single_succ(block))->index != EXIT_BLOCK)
        if (gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block)))
            return dyn_cast<gresx *>(first);
    return NULL;
}

static gcall *call_that_ends(runtime_call which, tree argument, bool throws) {
    gcall *call = gimple_build_call(runtime_function(which), 1, argument);
    gimple_set_location(call, input_location);
    gimple_set_block(call, DECL_INITIAL(current_function_decl));
    gimple_call_set_ctrl_altering(call, true);
    set_thrown(call, throws ? THROWS : NEVER_THROWS);
    return call;
}

static void append(basic_block block, gimple *statement) {
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

/* Removes the statement that ends a block, with the block's edges. */
static basic_block open_block(gimple *last) {
    basic_block block = gimple_bb(last);
    while (EDGE_COUNT(block->succs))
        remove_edge(EDGE_SUCC(block, 0));
    gimple_stmt_iterator at = gsi_for_stmt(last);
    gsi_remove(&at, true);
    return block;
}

static gcall *emit_raise(basic_block block, runtime_call which, tree argument, int pad, throw_kind kind) {
    gcall *raise = call_that_ends(which, argument, true);
    append(block, raise);
    set_thrown(raise, kind);
    if (pad)
        add_stmt_to_eh_lp(raise, pad);
    if (pad > 0)
        make_edge(block, label_to_block(cfun, get_eh_landing_pad_from_number(pad)->post_landing_pad), EDGE_EH);
    return raise;
}

/* Raising the exception is how the C++ library is asked, and it then knows where the handler's object lies. */
static tree function_that_matches(tree types) {
    outline *copy = begin_outline(current_function_decl, "matches", integer_type_node, {{"exception", ptr_type_node}});
    gcall *raise = call_that_ends(RUNTIME_EXCEPTION_RAISE, outline_argument(copy, 0), true);
    append(outline_entry(copy), raise);
    basic_block matches, differs;
    add_handlers(raise, types, &matches, &differs);
    emit_return(matches, integer_one_node);
    emit_return(differs, integer_zero_node);
    return finish_outline(copy);
}

static void flatten_dispatch(geh_dispatch *dispatch, tree exception) {
    eh_region region = get_eh_region_from_number(gimple_eh_dispatch_region(dispatch));
    edge unmatched = find_fallthru_edge(gimple_bb(dispatch)->succs);
    basic_block rest = unmatched ? unmatched->dest : NULL, block = open_block(dispatch);
    gcc_assert(region->type == ERT_TRY);
    for (eh_catch handler = region->u.eh_try.first_catch; handler; handler = handler->next_catch) {
        basic_block start = label_to_block(cfun, handler->label);
        if (!handler->type_list)
            return emit_goto(block, start);
        basic_block next = new_block();
        emit_branch(block, build_call_to(function_that_matches(handler->type_list), {exception}), start, next);
        block = next;
    }
    emit_goto(block, rest);
}

static void flatten_resumption(gresx *resumption, tree exception) {
    edge outer = exception_edge(gimple_bb(resumption));
    basic_block target = outer ? outer->dest : NULL;
    int pad = lookup_stmt_eh_lp(resumption);
    basic_block block = open_block(resumption);
    if (target)
        emit_goto(block, target);
    else
        emit_raise(block, RUNTIME_EXCEPTION_RAISE, exception, pad, NEVER_THROWS);
}

/* Returns the most that one of the statements throws. */
static throw_kind flatten(const vec<basic_block> &blocks) {
    throw_kind kind = NEVER_THROWS;
    auto_bitmap pads, regions;
    for (basic_block block : blocks) {
        gimple *last = last_in(block);
        edge thrown = exception_edge(block);
        if (!thrown || has_placeholder_pad(last))
            continue;
        bitmap_set_bit(pads, lookup_stmt_eh_lp(last));
        if (is_a<gresx *>(last))
            continue;
        kind = std::max(kind, thrown_by(last));
        basic_block target = thrown->dest;
        remove_edge(thrown);
        add_placeholder_pad(last, target);
    }
    tree exception = exception_in(current_function_decl);
    for (basic_block block : blocks) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gimple_call_builtin_p(gsi_stmt(at), BUILT_IN_EH_POINTER) && gimple_call_lhs(gsi_stmt(at)))
                gsi_replace(&at, gimple_build_assign(gimple_call_lhs(gsi_stmt(at)), exception), false);
        if (gresx *resumption = safe_dyn_cast<gresx *>(last_in(block))) {
            flatten_resumption(resumption, exception);
        } else if (geh_dispatch *dispatch = safe_dyn_cast<geh_dispatch *>(last_in(block))) {
            bitmap_set_bit(regions, gimple_eh_dispatch_region(dispatch));
            flatten_dispatch(dispatch, exception);
        }
    }
    unsigned number;
    bitmap_iterator at;
    EXECUTE_IF_SET_IN_BITMAP (pads, 0, number, at)
        remove_eh_landing_pad(get_eh_landing_pad_from_number(number));
    EXECUTE_IF_SET_IN_BITMAP (regions, 0, number, at)
        remove_eh_handler(get_eh_region_from_number(number));
    return kind;
}

static bool has_handler(const vec<basic_block> &blocks) {
    for (basic_block block : blocks)
        if (safe_dyn_cast<geh_dispatch *>(last_in(block)))
            return true;
    return false;
}

stream_handlers flatten_exceptions_of_stream(const annotation *mark) {
    auto_vec<basic_block> blocks, ends;
    input_location = mark->location;
    collect_blocks(mark, find_marker(mark, MARKER_BEGIN), {MARKER_END}, &blocks, &ends);
    stream_handlers handlers;
    handlers.is_in_loop = has_handler(blocks);
    throw_kind kind = flatten(blocks);
    for (basic_block end : ends) {
        gresx *resumption = resumption_after(end);
        if (!resumption)
            continue;
        tree leaving = new_variable(ptr_type_node, "exception");
        forbid_warnings(leaving);
        split_block_after_labels(end);
        emit_assign(end, leaving, exception_in(current_function_decl));
        int pad = lookup_stmt_eh_lp(resumption);
        gcall *raise = emit_raise(open_block(resumption), RUNTIME_EXCEPTION_RAISE, leaving, pad, kind);
        handlers.outside = std::max(handlers.outside, find_handler(current_function_decl, raise));
    }
    return handlers;
}

gresx *find_resumption_of_stream(const annotation *mark) {
    auto_vec<basic_block> blocks, ends;
    collect_blocks(mark, find_marker(mark, MARKER_BEGIN), {MARKER_END}, &blocks, &ends);
    for (basic_block end : ends)
        if (gresx *resumption = resumption_after(end))
            return resumption;
    return NULL;
}

static gresx *collect_body(const annotation *mark, vec<basic_block> *blocks) {
    auto_vec<basic_block> ends;
    if (basic_block entry = find_marker(mark, MARKER_BODY))
        collect_blocks(mark, entry, {MARKER_NEXT, MARKER_UNWINDS}, blocks, &ends);
    for (basic_block end : ends)
        if (marker_in(end, mark, MARKER_UNWINDS))
            return resumption_after(end);
    return NULL;
}

void find_body_of_loop(const annotation *mark, vec<basic_block> *blocks) {
    collect_body(mark, blocks);
}

void find_blocks_of_loops(annotation_kind kind, bitmap found) {
    for (gimple *statement : statements_of(cfun)) {
        const annotation *mark = marker_annotation(statement, MARKER_BEGIN);
        auto_vec<basic_block> blocks, ends;
        if (mark && mark->kind == kind)
            collect_blocks(mark, gimple_bb(statement), {MARKER_END}, &blocks, &ends);
        for (basic_block block : blocks)
            bitmap_set_bit(found, block->index);
    }
}

/* Whether what the statement throws may come to the end of the body's clean-ups. */
static bool may_come_to(const gimple *statement, const gresx *resumption) {
    for (eh_region region = get_eh_region_from_lp_number(lookup_stmt_eh_lp(statement)); region; region = region->outer)
        if (region->index == gimple_resx_region(resumption) ||
            (region->type == ERT_TRY && !region->u.eh_try.last_catch->type_list))
            return region->index == gimple_resx_region(resumption);
    return has_placeholder_pad(statement);
}

static bool is_brief(const vec<basic_block> &blocks) {
    auto_bitmap fatal;
    find_fatal_blocks(fatal, true);
    bool is_found = true;
    for (basic_block block : blocks) {
        if (bitmap_bit_p(fatal, block->index))
            continue;
        is_found &= bb_loop_depth(block) <= bb_loop_depth(blocks[0]);
        for_each_statement(block, [&](gimple *statement) {
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
            const std_function *model = find_std_function(callee);
            bool only_looks = model && !model->uses.is_empty() &&
                              (model->uses[0] == STD_LOCATES || id_equal(DECL_NAME(callee), "_M_range_check"));
            is_found &= !is_gimple_call(statement) || is_marker(statement) || only_looks ||
                        gimple_call_flags(statement) & (ECF_CONST | ECF_NORETURN) ||
                        (callee && fndecl_built_in_p(callee));
        });
    }
    return is_found;
}

/* The registers that the loop assigns, its indices too. */
static bool shows_progress(const annotation *mark, const gresx *resumption) {
    auto_vec<basic_block> in_loop, later, ends;
    collect_blocks(mark, find_marker(mark, MARKER_BEGIN), {MARKER_END, MARKER_UNWINDS}, &in_loop, &ends);
    collect_blocks(mark, gimple_bb(resumption), {MARKER_BEGIN}, &later, &ends);
    hash_set<tree> assigned;
    bool is_named = false;
    for (basic_block block : in_loop)
        for_each_statement(block, [&](gimple *statement) {
            tree target = gimple_get_lhs(statement);
            if (target && DECL_P(target) && !DECL_ARTIFICIAL(target) && !clause_naming(mark, target))
                assigned.add(target);
        });
    for (basic_block block : later)
        for_each_statement(block, [&](gimple *statement) {
            auto_vec<mention> names;
            collect_mentions(statement, &names);
            for (const mention &named : names)
                is_named |= named.kind != MENTION_ASSIGN && assigned.contains(named.variable);
        });
    return is_named;
}

loop_exceptions find_exceptions_of_loop(const annotation *mark) {
    auto_vec<basic_block> blocks;
    loop_exceptions found;
    gresx *resumption = collect_body(mark, &blocks);
    if (!resumption)
        return found;
    for (basic_block block : blocks) {
        gimple *last = last_in(block);
        if (!exception_edge(block) || is_a<gresx *>(last) || !may_come_to(last, resumption))
            continue;
        throw_kind kind = thrown_by(last);
        found.is_from_other_files &= !throws_within_file(last);
        found.location = kind > found.kind ? gimple_location(last) : found.location;
        found.kind = std::max(found.kind, kind);
    }
    found.is_brief = is_brief(blocks);
    found.shows_progress = shows_progress(mark, resumption);
    found.handler = find_handler(current_function_decl, resumption);
    found.has_inner_handler = has_handler(blocks);
    return found;
}

static void raise_after_loop(const annotation *mark, tree kept, int pad, throw_kind kind) {
    emit_assign(split_block_after_labels(find_marker(mark, MARKER_BEGIN))->src,
                object_at(address_of(kept), ptr_type_node), null_pointer_node);
    basic_block test = split_edge(single_succ_edge(find_marker(mark, MARKER_END))), after = single_succ(test),
                raise = new_block();
    remove_edge(single_succ_edge(test));
    emit_branch(test, object_at(address_of(kept), ptr_type_node), raise, after);
    emit_raise(raise, RUNTIME_EXCEPTION_RAISE_KEPT, address_of(kept), pad, kind);
}

static bool calls(basic_block block, runtime_call which) {
    bool is_found = false;
    for_each_statement(block, [&](gimple *statement) {
        is_found |= is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(which);
    });
    return is_found;
}

bool ends_iteration_early(basic_block block) {
    bool is_skip = single_pred_p(block) && single_pred_edge(block)->flags & EDGE_TRUE_VALUE &&
                   calls(single_pred(block), RUNTIME_EXCEPTION_PRECEDES);
    return is_skip || calls(block, RUNTIME_EXCEPTION_KEEP);
}

static void skip_after_throw(const annotation *mark, tree kept, tree order) {
    basic_block test = split_edge(single_succ_edge(find_marker(mark, MARKER_BODY))), body = single_succ(test),
                skip = new_block();
    remove_edge(single_succ_edge(test));
    emit_branch(test, build_call_to(runtime_function(RUNTIME_EXCEPTION_PRECEDES), {address_of(kept), order}), skip,
                body);
    emit_goto(skip, find_marker(mark, MARKER_NEXT));
}

void flatten_exceptions_of_loop(const annotation *mark, after_throw what, tree order) {
    auto_vec<basic_block> blocks;
    input_location = mark->location;
    gresx *resumption = collect_body(mark, &blocks);
    throw_kind kind = flatten(blocks);
    if (!resumption)
        return;
    int pad = lookup_stmt_eh_lp(resumption);
    basic_block block = open_block(resumption), next = find_marker(mark, MARKER_NEXT);
    tree exception = exception_in(current_function_decl);
    if (what == ENDS_PROCESS || !next) {
        append(block, call_that_ends(RUNTIME_EXCEPTION_TERMINATE, exception, false));
        return repair_function(); /* nothing may lead to the clean-ups around the loop any more */
    }
    tree kept =
        create_tmp_var(build_array_type_nelts(ptr_type_node, sizeof(spar_kept_exception) / sizeof(void *)), "thrown");
    emit_statement(block,
                   build_call_to(runtime_function(RUNTIME_EXCEPTION_KEEP), {address_of(kept), exception, order}));
    emit_goto(block, next);
    if (what == SKIPS_LATER)
        skip_after_throw(mark, kept, unshare_expr(order));
    raise_after_loop(mark, kept, pad, kind);
}
