#include "gcc-compat.h"

#include "cxx/classes.h"
#include "openmp/constructs.h"
#include "openmp/survey.h"
#include "syntax/cxx-loops.h"

/* Clauses that change nothing about the result. */
static const char HINTS[] =
    "shared default schedule dist_schedule proc_bind order bind collapse map defaultmap safelen simdlen "
    "aligned nontemporal num_teams thread_limit";

namespace {

enum runner { EACH_THREAD, ONE_THREAD, ITERATION };

struct survey {
    runner run_by = EACH_THREAD;
    auto_vec<tree> own;       /* the variables that are private here */
    auto_vec<tree> inherited; /* firstprivate */
    auto_vec<tree> partial;   /* those that a team reduces */
    tree target = NULL_TREE;  /* the enclosing construct of that kind */
    bool is_in_combined_loop = false;
    unsigned loops = 0;
    const char *obstacle = NULL;
};

} // namespace

static tree refuse(survey *state, const char *format, const char *name = "") {
    if (!state->obstacle) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        state->obstacle = xasprintf(format, name);
#pragma GCC diagnostic pop
    }
    return error_mark_node;
}

/* Only a scalar that is mapped back outlasts a target region. */
static bool is_lost_with_target(const survey *state, tree variable) {
    if (!state->target || !DECL_P(variable) || AGGREGATE_TYPE_P(TREE_TYPE(variable)) || TREE_READONLY(variable) ||
        TREE_CODE(variable) == FUNCTION_DECL || state->own.contains(variable))
        return false;
    for (tree given = clauses_of(state->target); given; given = OMP_CLAUSE_CHAIN(given))
        if (OMP_CLAUSE_CODE(given) == OMP_CLAUSE_MAP && OMP_CLAUSE_DECL(given) == variable &&
            !POINTER_TYPE_P(TREE_TYPE(variable)))
            return false;
    return true;
}

static bool has_plain_copies(tree variable) {
    tree type = variable ? TREE_TYPE(variable) : NULL_TREE;
    return type && !DECL_HAS_VALUE_EXPR_P(variable) && TREE_CODE(type) != REFERENCE_TYPE && !has_lifetime(type) &&
           !TYPE_NEEDS_CONSTRUCTING(strip_array_types(type)) && int_size_in_bytes(type) >= 0 && !TYPE_VOLATILE(type);
}

static void survey_sharing(survey *state, tree construct, tree given) {
    tree variable = variable_in_clause(given);
    if (!has_plain_copies(variable)) {
        refuse(state, "its '%s' names a class, a reference, a member or part of an array", clause_word(given));
        return;
    }
    bool is_reduction = OMP_CLAUSE_CODE(given) == OMP_CLAUSE_REDUCTION;
    if (is_reduction && (OMP_CLAUSE_REDUCTION_PLACEHOLDER(given) || OMP_CLAUSE_REDUCTION_INSCAN(given) ||
                         OMP_CLAUSE_REDUCTION_TASK(given)))
        refuse(state, "the reduction of '%s' is declared by the program, or has a modifier", name_of(variable));
    bool gives_result = is_reduction || OMP_CLAUSE_CODE(given) == OMP_CLAUSE_LASTPRIVATE;
    if (gives_result && is_lost_with_target(state, variable) && !OMP_TARGET_COMBINED(state->target))
        refuse(state, "it changes '%s', which is not mapped", name_of(variable));
    if (is_reduction && kind_of_construct(construct) == CONSTRUCT_TEAM)
        state->partial.safe_push(variable);
    if (OMP_CLAUSE_CODE(given) == OMP_CLAUSE_FIRSTPRIVATE)
        state->inherited.safe_push(variable);
    state->own.safe_push(variable);
}

static void survey_clauses(survey *state, tree construct) {
    for (tree given = clauses_of(construct); given; given = OMP_CLAUSE_CHAIN(given)) {
        const char *word = clause_word(given);
        tree operand = omp_clause_num_ops[OMP_CLAUSE_CODE(given)] ? OMP_CLAUSE_OPERAND(given, 0) : NULL_TREE;
        bool sizes_team = is_one_of(word, "if num_threads");
        if (is_one_of(word, "private firstprivate lastprivate reduction"))
            survey_sharing(state, construct, given);
        else if (!strcmp(word, "nowait") ? TREE_CODE(construct) == OMP_TARGET : !sizes_team && !is_one_of(word, HINTS))
            refuse(state, "it has the clause '%s'", word);
        else if (operand && TREE_SIDE_EFFECTS(operand) && !is_one_of(word, "map collapse") &&
                 !(sizes_team && TREE_CODE(construct) == OMP_PARALLEL && state->run_by != ITERATION))
            refuse(state, "its '%s' has side effects", word);
    }
}

static tree survey_node(tree *slot, int *walk_subtrees, void *data);

static void survey_part(survey *state, tree part) {
    walk_tree(&part, survey_node, state, NULL);
}

static void survey_level(survey *state, tree loop, int level) {
    tree start = TREE_VEC_ELT(OMP_FOR_INIT(loop), level), test = TREE_VEC_ELT(OMP_FOR_COND(loop), level);
    tree index = TREE_OPERAND(start, 0), written = OMP_FOR_ORIG_DECLS(loop);
    if (!INTEGRAL_TYPE_P(TREE_TYPE(index)) || !has_plain_copies(index) ||
        (written && TREE_VEC_ELT(written, level) != index))
        refuse(state, "the index of its loop is no plain integer");
    if (TREE_CODE(TREE_OPERAND(start, 1)) == TREE_VEC || TREE_CODE(TREE_OPERAND(test, 1)) == TREE_VEC)
        refuse(state, "it collapses loops whose ranges depend on each other");
    state->own.safe_push(index);

    for (tree part : {TREE_OPERAND(start, 1), test, TREE_VEC_ELT(OMP_FOR_INCR(loop), level)})
        survey_part(state, part);
}

static bool never_ends(tree statement) {
    statement = bare_expression(statement);
    if (statement && TREE_CODE(statement) == BIND_EXPR)
        return never_ends(BIND_EXPR_BODY(statement));
    if (!statement || TREE_CODE(statement) != STATEMENT_LIST)
        return statement && TREE_CODE(statement) == CALL_EXPR && call_expr_flags(statement) & ECF_NORETURN;
    for (tree_stmt_iterator at = tsi_start(statement); !tsi_end_p(at); tsi_next(&at))
        if (never_ends(tsi_stmt(at)))
            return true;
    return false;
}

/* In a combined construct only the innermost loop has a range. */
static void survey_loop(survey *state, tree loop, bool is_combined) {
    if (state->run_by == ONE_THREAD || (TREE_CODE(loop) == OMP_SIMD && state->run_by == EACH_THREAD && !is_combined))
        refuse(state, "it has a '%s' loop that the team does not share", construct_name(loop));
    survey_part(state, OMP_FOR_PRE_BODY(loop));
    if (!OMP_FOR_INIT(loop))
        return;
    if (never_ends(OMP_FOR_BODY(loop)))
        refuse(state, "no iteration of its loop returns");
    state->loops++;
    state->run_by = ITERATION;
    for (int level = 0; level < TREE_VEC_LENGTH(OMP_FOR_INIT(loop)); level++)
        survey_level(state, loop, level);
}

static tree survey_construct(survey *state, tree construct) {

    construct_kind kind = kind_of_construct(construct);
    bool is_lone_team =
        kind == CONSTRUCT_TEAM && !(TREE_CODE(construct) == OMP_PARALLEL && OMP_PARALLEL_COMBINED(construct));
    if (kind == CONSTRUCT_OTHER || (kind == CONSTRUCT_ONCE && state->run_by != EACH_THREAD) ||
        (is_lone_team && state->run_by != EACH_THREAD))
        return refuse(state, "it has the construct '%s'", construct_name(construct));
    runner outer = state->run_by;
    bool was_combined = state->is_in_combined_loop;
    unsigned own = state->own.length(), inherited = state->inherited.length(), partial = state->partial.length();
    if (TREE_CODE(construct) == OMP_TARGET)
        state->target = construct;
    survey_clauses(state, construct);
    if (kind == CONSTRUCT_LOOP) {
        survey_loop(state, construct, was_combined);
        state->is_in_combined_loop = !OMP_FOR_INIT(construct);
    }
    if (kind == CONSTRUCT_ONCE)
        state->run_by = ONE_THREAD;
    survey_part(state, OMP_BODY(construct));
    state->is_in_combined_loop = was_combined;
    state->run_by = outer;
    state->own.truncate(own);
    state->inherited.truncate(inherited);
    state->partial.truncate(partial);
    return state->obstacle ? error_mark_node : NULL_TREE;
}

/* A function of numbers alone, such as sqrt. */
static bool is_arithmetic(tree callee) {
    bool takes_numbers =
        callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) && SCALAR_FLOAT_TYPE_P(TREE_TYPE(TREE_TYPE(callee)));
    for (tree type = takes_numbers ? TYPE_ARG_TYPES(TREE_TYPE(callee)) : NULL_TREE; type; type = TREE_CHAIN(type))
        takes_numbers &= !POINTER_TYPE_P(TREE_VALUE(type));
    return takes_numbers;
}

/* What an iteration calls is followed later, when all bodies are known. */
static tree survey_call(survey *state, tree call) {
    tree callee = TREE_CODE(call) == CALL_EXPR ? get_callee_fndecl(call) : NULL_TREE;
    if (is_barrier(call) && state->run_by == EACH_THREAD)
        return NULL_TREE;
    if (callee && needs_team(callee))
        return fndecl_built_in_p(callee) && !strstr(name_of(callee), "omp_")
                   ? refuse(state, "it has a flush, a cancellation or another directive that needs a team")
                   : refuse(state, "it calls '%s'", name_of(callee));
    bool is_libcs = callee && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee)) && !DECL_SAVED_TREE(callee);
    if (state->run_by == ITERATION || is_arithmetic(callee) || (state->run_by == ONE_THREAD && is_libcs))
        return NULL_TREE;
    return refuse(state, "it calls '%s' outside its loops", callee ? name_of(callee) : "a function");
}

static tree survey_change(survey *state, tree node, tree object) {
    const char *name = DECL_P(object) ? name_of(object) : "memory";
    if (state->run_by != EACH_THREAD && state->inherited.contains(object) && !TREE_READONLY(object))
        return refuse(state, "an iteration may change the firstprivate '%s'", name);
    bool is_temporary = DECL_P(object) && DECL_ARTIFICIAL(object) && !is_global_var(object);
    if (!is_temporary && is_lost_with_target(state, object))
        return refuse(state, "it changes '%s', which is not mapped", name);
    /* Any other store that each thread makes is to its own variable, or is a race, for which once is as good as any count. */
    if (state->run_by == EACH_THREAD && TREE_CODE(node) != ADDR_EXPR && TREE_THIS_VOLATILE(object) &&
        !state->own.contains(object))
        return refuse(state, "each thread writes the volatile '%s' outside its loops", name);
    return NULL_TREE;
}

static tree survey_node(tree *slot, int *walk_subtrees, void *data) {
    survey *state = static_cast<survey *>(data);
    tree node = *slot;
    construct_kind kind = kind_of_construct(node);
    if (state->obstacle || (state->run_by == EACH_THREAD && (kind == CONSTRUCT_ATOMIC || TREE_CODE(node) == ASM_EXPR)))
        return refuse(state, "each thread has an atomic or an 'asm' outside its loops");
    if (kind != NO_CONSTRUCT && kind != CONSTRUCT_ATOMIC) {
        *walk_subtrees = false;
        return survey_construct(state, node);
    }
    if (TREE_CODE(node) == BIND_EXPR)
        for (tree variable = BIND_EXPR_VARS(node); variable; variable = DECL_CHAIN(variable))
            if (VAR_P(variable) && !is_global_var(variable))
                state->own.safe_push(variable);
    if (VAR_P(node) && DECL_THREAD_LOCAL_P(node))
        return refuse(state, "'%s' is threadprivate", name_of(node));
    if (state->run_by != ITERATION && state->partial.contains(node))
        return refuse(state, "it uses the reduction of '%s' outside its loops", name_of(node));
    if (TREE_CODE(node) == CALL_EXPR || !strcmp(get_tree_code_name(TREE_CODE(node)), "aggr_init_expr"))
        return survey_call(state, node);
    tree object = object_changed_by(node);
    return object ? survey_change(state, node, object) : NULL_TREE;
}

const char *obstacle_in_region(tree region) {
    survey state;
    survey_construct(&state, region);
    return state.obstacle || state.loops ? state.obstacle : "it shares out no loop";
}
