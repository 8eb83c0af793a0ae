/* Checks a marked loop's form, works out its ranges before it starts, and places the markers.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/code.h"
#include "loop/plan/counted.h"
#include "loop/plan/prepare.h"
#include "options.h"
#include "roots.h"
#include "syntax/markers.h"
#include "syntax/cxx-loops.h"
#include "openmp/trials.h"
#include "syntax/clones.h"

static hash_map<const annotation *, loop_nest *> nests;
static hash_set<tree> collapsed_loops;

loop_nest *nest_of(const annotation *mark) {
    loop_nest **known = nests.get(mark);
    gcc_assert(known);
    return *known;
}

bool is_distributed(const annotation *mark) {
    return options.mpi && find_clause(mark, CLAUSE_DISTRIBUTE);
}

bool needs_ranges(const annotation *mark) {
    return options.gpu || is_distributed(mark);
}

namespace {

struct preparation {
    tree function;
    loop_nest *nest;
    tree variables; /* new ones, chained */
    tree prologue;  /* sets them */
};

struct jump_search {
    hash_set<tree> labels;
    unsigned inner_depth = 0; /* of loops and switches, which take a break */
};

} // namespace

static tree collect_labels(tree *slot, int *, void *search) {
    if (TREE_CODE(*slot) == LABEL_EXPR)
        static_cast<jump_search *>(search)->labels.add(LABEL_EXPR_LABEL(*slot));
    return NULL_TREE;
}

static const char *jump_out(tree statement, jump_search *search) {
    switch (TREE_CODE(statement)) {
    case RETURN_EXPR:
        return "return";
    case BREAK_STMT:
        return search->inner_depth ? NULL : "break";
    case GOTO_EXPR:
        return search->labels.contains(GOTO_DESTINATION(statement)) ? NULL : "goto";
    default:
        return NULL;
    }
}

static tree find_jump_out(tree *slot, int *walk_subtrees, void *data) {
    jump_search *search = static_cast<jump_search *>(data);
    if (const char *jump = jump_out(*slot, search)) {
        error_at(EXPR_LOC_OR_LOC(*slot, input_location),
                 "%qs leaves a marked loop, whose iterations all run; set a flag instead, or remove the mark", jump);
        return *slot;
    }
    tree_code code = TREE_CODE(*slot);
    if (code != FOR_STMT && code != WHILE_STMT && code != DO_STMT && code != SWITCH_STMT)
        return NULL_TREE;
    tree found = NULL_TREE;
    search->inner_depth++;
    for (int i = 0; i < TREE_OPERAND_LENGTH(*slot) && !found; i++)
        found = walk_tree(&TREE_OPERAND(*slot, i), find_jump_out, search, NULL);
    search->inner_depth--;
    *walk_subtrees = false;
    return found;
}

static bool check_jumps(tree *body) {
    jump_search search;
    walk_tree_without_duplicates(body, collect_labels, &search);
    return !walk_tree(body, find_jump_out, &search, NULL);
}

static bool only_declares(tree statement) {
    statement = bare_expression(statement);
    if (TREE_CODE(statement) != DECL_EXPR)
        return false;
    tree decl = DECL_EXPR_DECL(statement);
    return VAR_P(decl) && !DECL_INITIAL(decl) && !variably_modified_type_p(TREE_TYPE(decl), NULL_TREE);
}

/* Appends the statements that do something, from inside any braces.  */
static void list_statements(tree statement, vec<tree> *statements) {
    if (!statement || IS_EMPTY_STMT(statement) || TREE_CODE(statement) == DEBUG_BEGIN_STMT)
        return;
    if (TREE_CODE(statement) == BIND_EXPR) {
        list_statements(BIND_EXPR_BODY(statement), statements);
    } else if (TREE_CODE(statement) == STATEMENT_LIST) {
        for (tree_stmt_iterator at = tsi_start(statement); !tsi_end_p(at); tsi_next(&at))
            list_statements(tsi_stmt(at), statements);
    } else if (!only_declares(statement)) {
        statements->safe_push(statement);
    }
}

static tree find_statement_before(tree *slot, int *, void *loop) {
    if (TREE_CODE(*slot) != STATEMENT_LIST)
        return NULL_TREE;
    tree previous = NULL_TREE;
    for (tree_stmt_iterator at = tsi_start(*slot); !tsi_end_p(at); tsi_next(&at)) {
        if (tsi_stmt(at) == loop)
            return previous;
        if (TREE_CODE(tsi_stmt(at)) != DEBUG_BEGIN_STMT)
            previous = tsi_stmt(at);
    }
    return NULL_TREE;
}

/* Returns the part of a bound that rules out evaluating it once, before the loop.  */
static tree note_range_operand(tree *slot, int *, void *data) {
    loop_nest *nest = static_cast<loop_nest *>(data);
    if (TREE_THIS_VOLATILE(*slot) && !TYPE_P(*slot))
        return *slot;
    if (VAR_P(*slot) || TREE_CODE(*slot) == PARM_DECL)
        nest->range_variables.safe_push(keep(*slot));
    switch (TREE_CODE(*slot)) {
    case CALL_EXPR:
        if (call_expr_flags(*slot) & (ECF_CONST | ECF_PURE))
            return NULL_TREE;
        if (!get_callee_fndecl(*slot))
            return *slot;
        nest->range_callees.safe_push(keep(get_callee_fndecl(*slot)));
        return NULL_TREE;
    case TARGET_EXPR:
        return lang_GNU_CXX() ? NULL_TREE : *slot;
    case BIND_EXPR:
    case MODIFY_EXPR:
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
        return *slot;
    default:
        return NULL_TREE;
    }
}

static bool check_range(loop_nest *nest, tree loop, tree expression) {
    if (walk_tree_without_duplicates(&expression, note_range_operand, nest)) {
        error_at(EXPR_LOCATION(loop),
                 "the range of a marked loop is worked out once, so it cannot have side effects or "
                 "statements; compute it into a variable before the loop");
        return false;
    }
    for (unsigned d = 0; d < nest->depth; d++)
        if (names_variable(expression, nest->levels[d].index)) {
            error_at(EXPR_LOCATION(loop),
                     "the range of a collapsed loop cannot depend on %qD; lower the %<collapse%> count",
                     nest->levels[d].index);
            return false;
        }
    return true;
}

/* Inside an empty level the variable is 0, as the source never evaluates VALUE there.  */
static tree store_before(preparation *state, tree value, const char *name) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(value));
    for (unsigned d = state->nest->depth; d--;) {
        tree count = state->nest->levels[d].count;
        tree runs = fold_build2(NE_EXPR, boolean_type_node, count, build_zero_cst(TREE_TYPE(count)));
        value = fold_build3(COND_EXPR, type, runs, value, build_zero_cst(type));
    }
    tree variable = create_tmp_var_raw(type, name);
    DECL_CONTEXT(variable) = state->function;
    DECL_CHAIN(variable) = state->variables;
    state->variables = variable;
    append_to_statement_list(build2_loc(state->nest->mark->location, MODIFY_EXPR, type, variable, value),
                             &state->prologue);
    return keep(variable);
}

static tree evaluate_before(preparation *state, tree value, const char *name) {
    return TREE_CODE(value) == INTEGER_CST ? keep(value) : store_before(state, value, name);
}

static bool add_level(preparation *state, tree loop, tree before) {
    loop_nest *nest = state->nest;
    gcc_assert(nest->depth < SPAR_LOOP_DIMENSIONS);
    loop_level &level = nest->levels[nest->depth];
    loop_test test;
    if (!read_counted_loop(loop, &level, &test))
        return false;
    tree first = initial_value(before, level.index);
    level.written_first = first ? keep(unshare_expr(first)) : NULL_TREE;
    level.written_bound = keep(unshare_expr(test.bound));
    level.test = test.code;
    if (nest->depth == 0) {
        /* The for-init has run by now.  */
        if (!first || TREE_CODE(first) != INTEGER_CST)
            first = level.index;
    } else if (!first) {
        error_at(EXPR_LOCATION(loop), "a collapsed loop must start by setting its index %qD, and nothing else",
                 level.index);
        return false;
    } else if (!check_range(nest, loop, first)) {
        return false;
    }
    if (!check_range(nest, loop, test.bound) ||
        !check_range(nest, loop, simplify_replace_tree(test.side, level.index, level.step)))
        return false;
    keep(level.index);
    keep(level.step);
    level.first = evaluate_before(state, fold_convert(TREE_TYPE(level.index), separate_copy(first)), "first");
    level.count = evaluate_before(state, count_iterations(level, test), "count");
    /* Each rank starts somewhere else.  */
    if (nest->depth == 0 && is_distributed(nest->mark) && !DECL_P(level.first))
        level.first = store_before(state, level.first, "first");
    nest->depth++;
    return true;
}

/* The loop that is all of OUTER's body, and its for-init; null after an error.  */
static tree inner_loop(tree outer, const clause *collapse, tree *before) {
    auto_vec<tree> statements;
    list_statements(FOR_BODY(outer), &statements);
    if (statements.is_empty() || statements.length() > 2 || TREE_CODE(statements.last()) != FOR_STMT) {
        error_at(EXPR_LOCATION(outer),
                 "%<collapse(%E)%> needs the body of this loop to be one %<for%> loop and nothing else",
                 collapse->value);
        return NULL_TREE;
    }
    *before = statements.length() == 2 ? statements[0] : NULL_TREE;
    return statements.last();
}

static tree copy_size(const clause &given) {
    tree type = TREE_TYPE(given.variable);
    bool is_counted = (POINTER_TYPE_P(type) || !COMPLETE_TYPE_P(type)) && given.elements.count;
    return fold_convert(ssizetype, is_counted ? bytes_in_elements(type, given.elements.count)
                                              : unshare_expr(TYPE_SIZE_UNIT(type)));
}

static bool check_extent(const clause &given) {
    tree element = TREE_TYPE(TREE_TYPE(given.member));
    if (given.elements.columns && POINTER_TYPE_P(element))
        element = TREE_TYPE(element);
    else if (given.elements.columns && TREE_CODE(element) != ARRAY_TYPE) {
        error_at(given.location, "%qE has no rows; drop the second pair of brackets", given.member);
        return false;
    }
    tree type = TREE_TYPE(TREE_TYPE(given.member));
    for (tree length = given.elements.deeper; length; length = TREE_CHAIN(length)) {
        type = TREE_TYPE(type);
        if (!POINTER_TYPE_P(type) && TREE_CODE(type) != ARRAY_TYPE) {
            error_at(given.location, "%qE has fewer levels than this clause; drop the last pair of brackets",
                     given.member);
            return false;
        }
        element = TREE_TYPE(type);
    }
    if (COMPLETE_TYPE_P(element) || VOID_TYPE_P(element))
        return true;
    error_at(given.location, "%<extent%> needs the size of %qT, which is incomplete", element);
    return false;
}

/* Through another pointer, or in a callee, the loop would reach the original.  */
static bool check_named(const clause &given, tree loop) {
    bool has_other_names =
        is_about_elements(given) || is_global_var(given.variable) || TREE_ADDRESSABLE(given.variable);
    if (!has_other_names || names_variable(loop, given.variable))
        return true;
    error_at(given.location,
             "%qs gives copies of %qD only to the body itself, which does not name it; use it there, "
             "pass it to the functions that need it, or drop the clause",
             clause_name(given.kind), given.variable);
    return false;
}

static bool check_clause(const loop_nest *nest, const clause &given, tree loop) {
    if (given.kind == CLAUSE_EXTENT)
        return check_extent(given);
    if (given.kind == CLAUSE_COLLAPSE || given.kind == CLAUSE_DISTRIBUTE || given.kind == CLAUSE_SHARED)
        return true;
    for (unsigned d = 0; d < nest->depth; d++)
        if (nest->levels[d].index == given.variable && given.kind == CLAUSE_REDUCE) {
            error_at(given.location, "%qD is an index of the loop, so it cannot be reduced", given.variable);
            return false;
        }
    return check_named(given, loop);
}

static bool read_clauses(preparation *state, tree loop) {
    loop_nest *nest = state->nest;
    for (const clause &given : nest->mark->clauses) {
        if (!check_clause(nest, given, loop))
            return false;
        bool is_copied = given.kind == CLAUSE_PRIVATE || given.kind == CLAUSE_REDUCE;
        nest->copy_sizes.safe_push(is_copied ? evaluate_before(state, copy_size(given), "size") : NULL_TREE);
    }
    return true;
}

static tree extent_note(const clause &given) {
    tree pointer = unshare_expr(given.member), type = TREE_TYPE(pointer), row = ssize_int(-1);
    if (TREE_CODE(type) == ARRAY_TYPE)
        pointer = address_of(pointer);
    if (given.elements.columns && POINTER_TYPE_P(TREE_TYPE(type)))
        row = bytes_in_elements(TREE_TYPE(type), given.elements.columns);
    tree first = given.elements.first ? bytes_in_elements(type, given.elements.first) : size_zero_node;
    tree note = build_note(NOTE_EXTENT, {pointer, fold_convert(ssizetype, first),
                                         fold_convert(ssizetype, bytes_in_elements(type, given.elements.count)),
                                         fold_convert(ssizetype, row)});
    SET_EXPR_LOCATION(note, given.location);
    return note;
}

static void add_deeper_notes(const clause &given, tree *statements) {
    tree pointer = unshare_expr(given.member), type = TREE_TYPE(TREE_TYPE(pointer));
    if (TREE_CODE(TREE_TYPE(pointer)) == ARRAY_TYPE)
        pointer = address_of(pointer);
    unsigned depth = POINTER_TYPE_P(type);
    for (tree length = given.elements.deeper; length; length = TREE_CHAIN(length)) {
        type = TREE_TYPE(type);
        if (POINTER_TYPE_P(type))
            append_to_statement_list_force(
                build_note(NOTE_DEEP_ROWS, {pointer, size_int(++depth),
                                            fold_convert(ssizetype, bytes_in_elements(type, TREE_VALUE(length)))}),
                statements);
    }
}

/* Only devices and ranks need extents.  A marker's operands keep the functions that only a clause names.  */
static tree start_of_body(const annotation *mark) {
    tree statements = alloc_stmt_list();
    auto_vec<tree> functions;
    for (const clause &given : mark->clauses)
        if (given.merge)
            functions.safe_push(address_of(given.merge));
    append_to_statement_list_force(build_marker(MARKER_BODY, mark, functions), &statements);
    for (const clause &given : mark->clauses)
        if (given.kind == CLAUSE_EXTENT && !options.serial) {
            append_to_statement_list_force(extent_note(given), &statements);
            add_deeper_notes(given, &statements);
        }
    return statements;
}

/* At -O0 GCC drops the body of a C99 inline function, which the kernel needs, unless it is always_inline.  */
static tree keep_inline_bodies(tree *slot, int *, void *seen) {
    tree callee = *slot;
    if (TREE_CODE(callee) != FUNCTION_DECL || !DECL_SAVED_TREE(callee))
        return NULL_TREE;
    if (DECL_EXTERNAL(callee) && DECL_DECLARED_INLINE_P(callee) && !DECL_DISREGARD_INLINE_LIMITS(callee) &&
        !stdarg_p(TREE_TYPE(callee)) && !names_variable(DECL_SAVED_TREE(callee), callee)) {
        add_attribute(callee, "always_inline");
        DECL_DISREGARD_INLINE_LIMITS(callee) = true;
    }
    return walk_tree(&DECL_SAVED_TREE(callee), keep_inline_bodies, seen, static_cast<hash_set<tree> *>(seen));
}

static tree sequence(std::initializer_list<tree> statements) {
    tree list = alloc_stmt_list();
    for (tree statement : statements)
        append_to_statement_list_force(statement, &list);
    return list;
}

/* Returns the innermost loop that the runtime shares out, or null after an error.  Levels past the third run in order
   inside an iteration.  */
static tree read_nest(preparation *state, tree loop) {
    const clause *collapse = find_clause(state->nest->mark, CLAUSE_COLLAPSE);
    uint64_t levels = collapse ? tree_to_uhwi(collapse->value) : 1;
    tree before = walk_tree_without_duplicates(&DECL_SAVED_TREE(state->function), find_statement_before, loop);
    if (!add_level(state, loop, before))
        return NULL_TREE;
    tree innermost = loop;
    for (unsigned d = 1; d < levels; d++) {
        if (!(loop = inner_loop(loop, collapse, &before)))
            return NULL_TREE;
        collapsed_loops.add(keep(loop));
        if (d >= SPAR_LOOP_DIMENSIONS)
            continue;
        if (!add_level(state, loop, before))
            return NULL_TREE;
        innermost = loop;
    }
    return innermost;
}

static void mark_level(tree loop, tree start, tree end) {
    FOR_BODY(loop) = sequence({start, FOR_BODY(loop)});
    FOR_EXPR(loop) = build2(COMPOUND_EXPR, TREE_TYPE(FOR_EXPR(loop)), end, FOR_EXPR(loop));
}

void prepare_marked_loop(tree function, tree *loop, annotation *mark) {
    trial_step step(mark);
    if (collapsed_loops.contains(*loop)) {
        error_at(mark->location, "the mark around this loop collapses it already; remove this mark, or lower the "
                                 "%<collapse%> count");
        return;
    }
    loop_nest *nest = new loop_nest();
    nest->mark = mark;
    nests.put(mark, nest);
    preparation state = {.function = function, .nest = nest, .variables = NULL_TREE, .prologue = NULL_TREE};
    tree innermost = read_nest(&state, *loop);
    if (!innermost || !check_jumps(&FOR_BODY(innermost)) || !read_clauses(&state, *loop))
        return;
    hash_set<tree> seen;
    if (!optimize && needs_ranges(mark) && lang_GNU_C())
        walk_tree(loop, keep_inline_bodies, &seen, &seen);

    if (lang_GNU_CXX() && state.prologue)
        state.prologue = build1(CLEANUP_POINT_EXPR, void_type_node, state.prologue);
    if (lang_GNU_CXX())
        FOR_BODY(innermost) =
            build2(TRY_CATCH_EXPR, void_type_node, FOR_BODY(innermost), build_marker(MARKER_UNWINDS, mark));
    mark_level(innermost, start_of_body(mark), build_marker(MARKER_NEXT, mark));
    if (lang_GNU_CXX() && innermost != *loop)
        mark_level(*loop, build_marker(MARKER_OUTER_BODY, mark), build_marker(MARKER_OUTER_NEXT, mark));
    tree all = sequence({state.prologue, build_marker(MARKER_BEGIN, mark), *loop, build_marker(MARKER_END, mark)});
    *loop = build3(BIND_EXPR, void_type_node, state.variables, all, NULL_TREE);
    TREE_SIDE_EFFECTS(*loop) = true;
}

void rebind_marked_loop(const annotation *mark, clone_map *map) {
    loop_nest *nest = nest_of(mark);
    for (unsigned d = 0; d < nest->depth; d++) {
        loop_level &level = nest->levels[d];
        for (tree *node : {&level.index, &level.first, &level.count, &level.written_first, &level.written_bound})
            map->apply(node);
    }
    for (vec<tree> *nodes : {&nest->range_variables, &nest->copy_sizes})
        for (tree &node : *nodes)
            map->apply(&node);
}
