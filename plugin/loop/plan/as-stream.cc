#include "gcc-compat.h"

#include "gimplify-me.h"

#include "child.h"
#include "effects/region.h"
#include "emit/code.h"
#include "loop/plan/as-stream.h"
#include "loop/plan/nest.h"
#include "syntax/stages.h"
#include "effects/calls/std.h"
#include "effects/statics.h"
#include "emit/exceptions.h"

enum stream_form {
    NO_STREAM,
    ONE_STAGE,         /* the whole body, with the loop's clauses */
    CUT_BY_DEPENDENCES /* without `reduce`, so that a handler finds the sequential total */
};

static bool is_rehearsal;
static stream_form form_of_later_loops; /* in a rehearsal */

static void remove_markers_of(const annotation *mark, std::initializer_list<marker_kind> kinds) {
    for (gimple *statement : statements_of(cfun))
        for (marker_kind kind : kinds)
            if (gimple_bb(statement) && marker_annotation(statement, kind) == mark) {
                gimple_stmt_iterator at = gsi_for_stmt(statement);
                gsi_remove(&at, true);
            }
}

void keep_as_marked_loop(const annotation *mark) {
    remove_markers_of(mark, {MARKER_OUTER_BODY, MARKER_OUTER_NEXT});
}

void unmark_loop(const annotation *mark) {
    keep_as_marked_loop(mark);
    remove_markers_of(mark, {MARKER_BEGIN, MARKER_BODY, MARKER_NEXT, MARKER_END, MARKER_UNWINDS});
}

/* A stream hands its copies of the variable to the body by their addresses. */
static void keep_in_memory(tree variable) {
    TREE_ADDRESSABLE(variable) = true;
    for (gimple *statement : statements_of(cfun))
        if (statement_names(statement, variable)) {
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            gimple_regimplify_operands(statement, &at);
        }
}

/* Each has two operands in the stream's first marker: a count of elements, and their size. */
static void add_clauses(annotation *stream, const loop_nest *nest, stream_form form, vec<tree> *operands) {
    for (unsigned i = 0; i < nest->mark->clauses.length(); i++) {
        const clause &given = nest->mark->clauses[i];
        bool is_reduced = given.kind == CLAUSE_REDUCE && form == ONE_STAGE;
        if (given.kind != CLAUSE_PRIVATE && given.kind != CLAUSE_SHARED && !is_reduced)
            continue;
        stream->clauses.safe_push(given);
        bool has_elements = given.kind != CLAUSE_SHARED && is_about_elements(given);
        tree type = TREE_TYPE(given.variable), count = build_one_cst(long_integer_type_node), unit = size_one_node;
        if (has_elements && POINTER_TYPE_P(type)) {
            unit = bytes_in_elements(type, size_one_node);
            count = fold_build2(EXACT_DIV_EXPR, sizetype, fold_convert(sizetype, nest->copy_sizes[i]),
                                fold_convert(sizetype, unit));
        } else if (has_elements) {
            unit = nest->copy_sizes[i];
        } else if (is_reduced) {
            keep_in_memory(given.variable);
        }
        operands->safe_push(fold_convert(long_integer_type_node, count));
        operands->safe_push(fold_convert(size_type_node, unit));
    }
}

static void convert(const annotation *mark, stream_form form) {
    annotation *stream = new_annotation(ANNOTATION_STREAM, mark->location);
    stream->locals = mark->locals;
    stream->was_marked_loop = true;
    auto_vec<tree> operands;
    add_clauses(stream, nest_of(mark), form, &operands);
    bool is_collapsed = nest_of(mark)->depth > 1;
    stage_options on_this_rank = {};
    on_this_rank.local = true;
    const annotation *stage = form == ONE_STAGE ? new_stage(mark->location, on_this_rank) : NULL;
    for (gimple *statement : statements_of(cfun)) {
        auto add = [&](marker_kind kind, const annotation *owner, const vec<tree> &given = vNULL) {
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            if (owner)
                gsi_insert_seq_before(&at, lower_statement(build_marker(kind, owner, given)), GSI_SAME_STMT);
        };
        if (marker_annotation(statement, MARKER_BEGIN) == mark) {
            add(MARKER_BEGIN, stream, operands);
        } else if (marker_annotation(statement, is_collapsed ? MARKER_OUTER_BODY : MARKER_BODY) == mark) {
            add(MARKER_BODY, stream);
            add(MARKER_STAGE, stage);
        } else if (marker_annotation(statement, is_collapsed ? MARKER_OUTER_NEXT : MARKER_NEXT) == mark) {
            add(MARKER_STAGE_END, stage);
            add(MARKER_NEXT, stream);
        } else if (marker_annotation(statement, MARKER_END) == mark ||
                   marker_annotation(statement, MARKER_UNWINDS) == mark) {
            add(MARKER_END, stream);
        }
    }
}

/* True in the child, which goes on to make the stream; and in the parent, if the child's checks have passed. */
static bool rehearse(stream_form for_later_loops) {
    FILE *diagnostics = tmpfile();
    bool has_passed = false;
    is_rehearsal = fork_is_child(diagnostics, &has_passed);
    form_of_later_loops = for_later_loops;
    fclose(diagnostics);
    return is_rehearsal || has_passed;
}

/* One child answers for all of the file's loops, unless one of them is refused. */
static stream_form choose_form(bool may_cut) {
    if (is_rehearsal)
        return form_of_later_loops;
    static const bool suits_all = rehearse(ONE_STAGE);
    if (suits_all || rehearse(NO_STREAM))
        return ONE_STAGE;
    return may_cut && rehearse(NO_STREAM) ? CUT_BY_DEPENDENCES : NO_STREAM;
}

bool turn_into_stream(const annotation *mark) {
    stream_form form = choose_form(true);
    if (form != NO_STREAM)
        convert(mark, form);
    unmark_loop(mark);
    return form != NO_STREAM;
}

/* As in `names[i] = text` and `rows[i].push_back(x)`. */
static bool changes_outer_container(gimple *statement) {
    const std_function *model = is_gimple_call(statement) ? find_std_function(gimple_call_fndecl(statement)) : NULL;
    return model && std_class_of(class_of(model->decl)) == STD_OWNER && !model->uses.is_empty() &&
           (model->uses[0] == STD_UPDATES || model->uses[0] == STD_FILLS) &&
           TREE_CODE(gimple_call_arg(statement, 0)) != ADDR_EXPR;
}

/* The marked loop's analysis would see a race in the count of a shared_ptr, in a static that is set at its first use, and in
   a thread's own container. */
static bool has_hidden_order(gimple *statement, bool has_shared_clause, hash_set<function *> *visited) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (VAR_P(named.variable) && DECL_THREAD_LOCAL_P(named.variable) && has_lifetime(TREE_TYPE(named.variable)))
            return !has_shared_clause;
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (static_guarded_by(statement))
        return !has_shared_clause;
    if (callee && is_from_std(callee))
        return DECL_CXX_CONSTRUCTOR_P(callee) && std_class_of(class_of(callee)) == STD_SHARER &&
               gimple_call_num_args(statement) == 2 && find_std_function(callee)->uses[1] == STD_READS;
    function *body = body_of(callee);
    if (!body || visited->add(body))
        return false;
    for (gimple *inner : statements_of(body))
        if (has_hidden_order(inner, has_shared_clause, visited))
            return true;
    return false;
}

/* These recurse, so no formula bounds them.  A stream knows that `rows[i]` owns what is sorted. */
static bool sorts(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && is_from_std(callee) && is_one_of(name_of(callee), "sort stable_sort partial_sort nth_element");
}

static bool has_own_array(const annotation *mark) {
    for (tree local : *mark->locals)
        if (TREE_CODE(TREE_TYPE(local)) == ARRAY_TYPE || std_class_of(TREE_TYPE(local)) == STD_OWNER ||
            !strcmp(class_name(TREE_TYPE(local)), "array"))
            return true;
    return false;
}

bool turn_into_stream_for_containers(const annotation *mark) {
    auto_vec<basic_block> blocks;
    find_body_of_loop(mark, &blocks);
    bool is_wanted = false;
    hash_set<function *> visited;
    for (basic_block block : blocks)
        for_each_statement(block, [&](gimple *statement) {
            is_wanted |= changes_outer_container(statement) || (sorts(statement) && !has_own_array(mark)) ||
                         has_hidden_order(statement, find_clause(mark, CLAUSE_SHARED), &visited);
        });
    if (!is_wanted || choose_form(false) != ONE_STAGE)
        return false;
    convert(mark, ONE_STAGE);
    unmark_loop(mark);
    return true;
}

void end_rehearsal() {
    if (is_rehearsal)
        _exit(seen_error() ? FATAL_EXIT_CODE : SUCCESS_EXIT_CODE);
}
