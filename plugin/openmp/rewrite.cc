#include "gcc-compat.h"

#include "cxx/classes.h"
#include "openmp/constructs.h"
#include "openmp/openmp.h"
#include "openmp/rewrite.h"
#include "roots.h"
#include "syntax/markers.h"
#include "syntax/offers.h"

namespace {

/* A variable that each thread would have, and the construct or the braces that make it so. */
struct thread_variable {
    tree variable, scope;
    unsigned repeats; /* as the rewriting had it there */
};

struct rewriting {
    openmp_region *region;
    auto_vec<thread_variable> privates;
    auto_vec<clause> reductions;
    auto_vec<tree> survivors; /* lastprivate, or the index of a simd loop */
    unsigned repeats = 0;     /* the loops around here that each thread runs */
    bool is_in_iteration = false;
};

/* What takes the place of one construct. */
struct replacement {
    tree variables = NULL_TREE, before = NULL_TREE, after = NULL_TREE;
};

} // namespace

static void append(tree *list, tree statement) {
    if (statement)
        append_to_statement_list_force(statement, list);
}

static tree assignment(tree target, tree value) {
    tree statement = build2(MODIFY_EXPR, TREE_TYPE(target), target, value);
    return lang_GNU_CXX() ? build1(CLEANUP_POINT_EXPR, void_type_node, statement) : statement;
}

static tree declare(replacement *made, tree name, tree type, location_t location) {
    tree variable = build_decl(location, VAR_DECL, name, type);
    DECL_CONTEXT(variable) = current_function_decl;
    DECL_CHAIN(variable) = made->variables;
    DECL_IGNORED_P(variable) = TREE_USED(variable) = DECL_READ_P(variable) = true;
    return made->variables = keep(variable);
}

/* Data-sharing clauses */

/* The address of a local is no constant, as that of a global was. */
static void rename(tree *code, tree from, tree to) {
    std::pair<tree, tree> names(from, to);
    auto visit = [](tree *slot, int *, void *data) {
        auto *pair = static_cast<std::pair<tree, tree> *>(data);
        if (*slot == pair->first)
            *slot = pair->second;
        else if ((EXPR_P(*slot) || TREE_CODE(*slot) == CONSTRUCTOR) && TREE_CONSTANT(*slot) &&
                 count_mentions(*slot, pair->first))
            TREE_CONSTANT(*slot = copy_node(*slot)) = false;
        return NULL_TREE;
    };
    walk_tree(code, visit, &names, NULL);
}

static tree privatize(rewriting *state, replacement *made, tree construct, tree variable) {
    tree copy =
        declare(made, DECL_NAME(variable), TYPE_MAIN_VARIANT(TREE_TYPE(variable)), DECL_SOURCE_LOCATION(variable));
    SET_DECL_ALIGN(copy, MAX(DECL_ALIGN(copy), DECL_USER_ALIGN(variable) ? DECL_ALIGN(variable) : 0));
    for (int i = 0; i < TREE_OPERAND_LENGTH(construct); i++)
        if (TREE_OPERAND(construct, i) != clauses_of(construct))
            rename(&TREE_OPERAND(construct, i), variable, copy);
    auto takes_address = [](tree *slot, int *, void *own) {
        return TREE_CODE(*slot) == ADDR_EXPR && object_changed_by(*slot) == own ? *slot : NULL_TREE;
    };
    TREE_ADDRESSABLE(copy) =
        TREE_CODE(TREE_TYPE(copy)) == ARRAY_TYPE || walk_tree_without_duplicates(&construct, takes_address, copy);
    state->region->thread_variables.add(copy);
    return copy;
}

static clause reduction_of(tree given) {
    clause result = clause_about(CLAUSE_REDUCE, keep(variable_in_clause(given)));
    result.location = OMP_CLAUSE_LOCATION(given);
    result.operation = OMP_CLAUSE_REDUCTION_CODE(given) == MINUS_EXPR ? PLUS_EXPR : OMP_CLAUSE_REDUCTION_CODE(given);
    if (TREE_CODE(OMP_CLAUSE_DECL(given)) == MEM_REF) {
        tree last = TYPE_MAX_VALUE(TYPE_DOMAIN(TREE_TYPE(OMP_CLAUSE_DECL(given))));
        result.elements.count = keep(
            fold_convert(long_integer_type_node, size_binop(PLUS_EXPR, fold_convert(sizetype, last), size_one_node)));
    }
    return result;
}

static bool has_clause(tree construct, omp_clause_code code, tree variable) {
    for (tree given = clauses_of(construct); given; given = OMP_CLAUSE_CHAIN(given))
        if (OMP_CLAUSE_CODE(given) == code && OMP_CLAUSE_DECL(given) == variable)
            return true;
    return false;
}

static void share_data(rewriting *state, replacement *made, tree construct, tree given) {
    tree variable = variable_in_clause(given);
    switch (OMP_CLAUSE_CODE(given)) {
    case OMP_CLAUSE_PRIVATE:
        state->privates.safe_push({privatize(state, made, construct, variable), construct, state->repeats});
        break;
    case OMP_CLAUSE_FIRSTPRIVATE:
        if (TREE_READONLY(variable) || has_clause(construct, OMP_CLAUSE_LASTPRIVATE, variable))
            break;
        if (TREE_ADDRESSABLE(variable) || is_global_var(variable) || may_change(construct, variable))
            append(&made->before, assignment(privatize(state, made, construct, variable), variable));
        break;
    case OMP_CLAUSE_LASTPRIVATE:
        state->survivors.safe_push(variable);
        state->region->thread_variables.add(keep(variable));
        break;
    default:
        state->reductions.safe_push(reduction_of(given));
    }
}

/* The pool has as many workers as libgomp would have threads. */
static void size_team(rewriting *state, replacement *made, tree parallel) {
    tree condition = NULL_TREE, count = NULL_TREE;
    for (tree given = clauses_of(parallel); given; given = OMP_CLAUSE_CHAIN(given))
        if (OMP_CLAUSE_CODE(given) == OMP_CLAUSE_IF)
            condition = OMP_CLAUSE_IF_EXPR(given);
        else if (OMP_CLAUSE_CODE(given) == OMP_CLAUSE_NUM_THREADS)
            count = OMP_CLAUSE_NUM_THREADS_EXPR(given);
    if (!condition && !count)
        return;
    state->region->may_keep_order |= (condition && integer_zerop(condition)) || (count && integer_onep(count));
    tree get = libgomp_function("omp_get_max_threads", build_function_type_list(integer_type_node, NULL_TREE));
    tree set =
        libgomp_function("omp_set_num_threads", build_function_type_list(void_type_node, integer_type_node, NULL_TREE));
    tree saved = declare(made, NULL_TREE, integer_type_node, EXPR_LOCATION(parallel));
    tree wanted = declare(made, NULL_TREE, integer_type_node, EXPR_LOCATION(parallel));
    count = count ? fold_convert(integer_type_node, count) : saved;
    append(&made->before, assignment(saved, build_call_expr(get, 0)));
    append(&made->before, assignment(wanted, count));
    if (condition)
        append(&made->before,
               assignment(wanted, build3(COND_EXPR, integer_type_node, condition, wanted, integer_one_node)));
    append(&made->before, build_call_expr(set, 1, wanted));
    append(&made->after, build_call_expr(set, 1, saved));
}

/* Loops */

/* A thread's array is working space if one loop alone names it, and that runs once for it. */
static void add_clauses(rewriting *state, annotation *mark, tree loop) {
    for (const clause &reduction : state->reductions)
        if (count_mentions(loop, reduction.variable) && !clause_naming(mark, reduction.variable))
            mark->clauses.safe_push(reduction);
    for (const thread_variable &own : state->privates) {
        unsigned mentions = count_mentions(loop, own.variable);
        if (!mentions || (!AGGREGATE_TYPE_P(TREE_TYPE(own.variable)) && !TREE_ADDRESSABLE(own.variable)))
            continue;
        if (own.repeats != state->repeats || mentions != count_mentions(own.scope, own.variable) ||
            clause_naming(mark, own.variable) || DECL_HAS_VALUE_EXPR_P(own.variable)) {
            state->region->has_thread_memory = true;
            continue;
        }
        mark->clauses.safe_push(clause_about(CLAUSE_PRIVATE, keep(own.variable)));
        mark->clauses.last().location = mark->location;
    }
    for (tree variable : state->survivors)
        state->region->has_thread_memory |= AGGREGATE_TYPE_P(TREE_TYPE(variable)) || TREE_ADDRESSABLE(variable);
    if (int levels = TREE_VEC_LENGTH(OMP_FOR_INIT(loop)) - 1) {
        mark->clauses.safe_push(clause_about(CLAUSE_COLLAPSE, NULL_TREE));
        mark->clauses.last().value = keep(build_int_cst(integer_type_node, levels + 1));
    }
}

/* Each level is its start, and then a FOR_STMT, as the front end has a loop. */
static tree sequential_nest(tree loop) {
    tree nest = OMP_FOR_BODY(loop);
    for (int level = TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); level--;) {
        tree start = TREE_VEC_ELT(OMP_FOR_INIT(loop), level), statement = make_node(FOR_STMT);
        TREE_TYPE(statement) = void_type_node;
        TREE_SIDE_EFFECTS(statement) = true;
        SET_EXPR_LOCATION(statement, EXPR_LOCATION(loop));
        FOR_COND(statement) = TREE_VEC_ELT(OMP_FOR_COND(loop), level);
        FOR_EXPR(statement) = TREE_VEC_ELT(OMP_FOR_INCR(loop), level);
        FOR_BODY(statement) = nest;
        nest = NULL_TREE;
        append(&nest,
               build2(MODIFY_EXPR, TREE_TYPE(TREE_OPERAND(start, 0)), TREE_OPERAND(start, 0), TREE_OPERAND(start, 1)));
        append(&nest, statement);
    }
    return nest;
}

static tree rewrite_node(tree *slot, int *walk_subtrees, void *data);

static tree rewrite_loop(rewriting *state, replacement *made, tree loop) {
    for (int level = 0; level < TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); level++) {
        tree index = TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(loop), level), 0);
        if (TREE_CODE(loop) != OMP_SIMD && !state->survivors.contains(index))
            privatize(state, made, loop, index);
        else
            state->region->thread_variables.add(keep(index));
    }
    tree statements = NULL_TREE;
    append(&statements, OMP_FOR_PRE_BODY(loop));
    bool is_inner = state->is_in_iteration;
    if (!is_inner) {
        annotation *mark = new_annotation(ANNOTATION_LOOP, EXPR_LOCATION(loop));
        mark->openmp = state->region;
        add_clauses(state, mark, loop);
        append(&statements, build_marker(MARKER_PRAGMA, mark));
    }
    state->is_in_iteration = true;
    walk_tree(&OMP_FOR_BODY(loop), rewrite_node, state, NULL);
    state->is_in_iteration = is_inner;
    append(&statements, sequential_nest(loop));
    return statements;
}

static tree rewrite_construct(rewriting *state, tree construct) {
    replacement made;
    unsigned privates = state->privates.length(), reductions = state->reductions.length(),
             survivors = state->survivors.length();
    if (TREE_CODE(construct) == OMP_PARALLEL && !state->is_in_iteration)
        size_team(state, &made, construct);
    for (tree given = clauses_of(construct); given; given = OMP_CLAUSE_CHAIN(given))
        if (is_one_of(clause_word(given), "private firstprivate lastprivate reduction"))
            share_data(state, &made, construct, given);
    tree body = NULL_TREE;
    if (kind_of_construct(construct) == CONSTRUCT_LOOP && OMP_FOR_INIT(construct)) {
        body = rewrite_loop(state, &made, construct);
    } else {
        if (kind_of_construct(construct) == CONSTRUCT_LOOP)
            append(&made.before, OMP_FOR_PRE_BODY(construct));
        walk_tree(&OMP_BODY(construct), rewrite_node, state, NULL);
        body = OMP_BODY(construct);
    }
    state->privates.truncate(privates);
    state->reductions.truncate(reductions);
    state->survivors.truncate(survivors);
    append(&made.before, body);
    append(&made.before, made.after);
    tree scope =
        build3(BIND_EXPR, void_type_node, made.variables, made.before ? made.before : alloc_stmt_list(), NULL_TREE);
    TREE_SIDE_EFFECTS(scope) = true;
    return scope;
}

/* As in `if (threads > 1) ... else ...`, where one way may be only for a lone thread. */
static bool is_fixed_branch(rewriting *state, tree node) {
    if (!is_one_of(get_tree_code_name(TREE_CODE(node)), "cond_expr if_stmt switch_stmt"))
        return false;
    auto find_own = [](tree *slot, int *, void *region) {
        return DECL_P(*slot) && static_cast<openmp_region *>(region)->thread_variables.contains(*slot) ? *slot
                                                                                                       : NULL_TREE;
    };
    return !walk_tree_without_duplicates(&TREE_OPERAND(node, 0), find_own, state->region);
}

static void walk_operands(rewriting *state, tree node) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(node); i++)
        walk_tree(&TREE_OPERAND(node, i), rewrite_node, state, NULL);
}

static tree rewrite_node(tree *slot, int *walk_subtrees, void *data) {
    rewriting *state = static_cast<rewriting *>(data);
    construct_kind kind = kind_of_construct(*slot);
    for (tree variable = TREE_CODE(*slot) == BIND_EXPR ? BIND_EXPR_VARS(*slot) : NULL_TREE; variable;
         variable = DECL_CHAIN(variable)) {
        if (!VAR_P(variable) || is_global_var(variable))
            continue;
        state->region->thread_variables.add(keep(variable));
        if (!state->is_in_iteration)
            state->privates.safe_push({variable, *slot, state->repeats});
    }
    state->region->may_keep_order |= state->is_in_iteration && is_fixed_branch(state, *slot);
    if (is_barrier(*slot)) {
        *slot = build_empty_stmt(EXPR_LOCATION(*slot));
    } else if (is_loop(*slot)) {
        state->repeats++;
        walk_operands(state, *slot);
        state->repeats--;
        *walk_subtrees = false;
    } else if (kind != NO_CONSTRUCT && kind != CONSTRUCT_ATOMIC) {
        *slot = rewrite_construct(state, *slot);
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

void rewrite_region(tree *region, unsigned number) {
    rewriting state;
    state.region = new openmp_region;
    state.region->number = number;
    *region = rewrite_construct(&state, *region);
}
