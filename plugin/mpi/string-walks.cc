#include "gcc-compat.h"

#include "effects/region.h"
#include "mpi/string-walks.h"

string_walks::string_walks(const vec<gimple *> &statements) {
    for (gimple *statement : statements)
        if (tree target = gimple_get_lhs(statement))
            if (DECL_P(target) && !gimple_clobber_p(statement))
                assignments.get_or_insert(target).safe_push(statement);
}

string_walks::~string_walks() {
    for (auto entry : assignments)
        entry.second.release();
}

const vec<gimple *> &string_walks::assignments_to(tree variable) {
    return assignments.get_or_insert(variable);
}

/* The statement before `reader`, in its block, that sets `value`; or null. */
static gimple *nearby_definition(tree value, const gimple *reader) {
    gimple_stmt_iterator at = gsi_for_stmt(const_cast<gimple *>(reader));
    for (gsi_prev(&at); !gsi_end_p(at); gsi_prev(&at))
        if (gimple_get_lhs(gsi_stmt(at)) == value)
            return gsi_stmt(at);
    return NULL;
}

static bool is_temporary(const_tree value) {
    return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value));
}

static bool is_copy(const gimple *statement) {
    return statement && (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement));
}

/* The variable, member or constant that a temporary is a copy of. */
static tree original_of(tree value, const gimple *reader) {
    const gimple *definition = is_temporary(value) ? nearby_definition(value, reader) : NULL;
    return is_copy(definition) ? original_of(gimple_assign_rhs1(definition), definition) : value;
}

/* Unlike flow_bb_inside_loop_p, this needs no current function. */
static bool is_in_loop(const class loop *around, const_basic_block block) {
    return block->loop_father == around || (block->loop_father && flow_loop_nested_p(around, block->loop_father));
}

/* The test at the top of the statement's loop, which leaves when it fails; or null. */
static const gcond *guard_of(const gimple *statement) {
    const class loop *around = gimple_bb(statement)->loop_father;
    if (!around || !loop_outer(around) || gimple_bb(statement) == around->header)
        return NULL;
    const gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(around->header)));
    for (edge step : successors(around->header))
        if (test && step->flags & EDGE_FALSE_VALUE && !is_in_loop(around, step->dest))
            return test;
    return NULL;
}

/* In `*p != 0`, finds the load. */
static const gimple *tested_character(const gcond *test) {
    if (!test || gimple_cond_code(test) != NE_EXPR || !integer_zerop(gimple_cond_rhs(test)))
        return NULL;
    const gimple *load = nearby_definition(gimple_cond_lhs(test), test);
    while (is_copy(load) && TREE_CODE(gimple_assign_rhs1(load)) != MEM_REF)
        load = nearby_definition(gimple_assign_rhs1(load), load);
    return is_copy(load) && integer_zerop(TREE_OPERAND(gimple_assign_rhs1(load), 1)) ? load : NULL;
}

static tree pointer_of(const gimple *load) {
    return TREE_OPERAND(gimple_assign_rhs1(load), 0);
}

static bool is_sum_of(const gimple *sum, tree string, tree index) {
    return sum && is_gimple_assign(sum) && gimple_assign_rhs_code(sum) == POINTER_PLUS_EXPR &&
           operand_equal_p(original_of(gimple_assign_rhs1(sum), sum), string, 0) &&
           original_of(gimple_assign_rhs2(sum), sum) == index;
}

/* Whether `step` adds one to a register that nothing else in its loop sets. */
bool string_walks::is_one_step(const gimple *step, tree variable) {
    if (!is_gimple_assign(step) || gimple_assign_lhs(step) != variable || !is_gimple_reg(variable) || !guard_of(step))
        return false;
    tree_code code = gimple_assign_rhs_code(step);
    if ((code != PLUS_EXPR && code != POINTER_PLUS_EXPR) || !integer_onep(gimple_assign_rhs2(step)) ||
        original_of(gimple_assign_rhs1(step), step) != variable)
        return false;
    for (const gimple *other : assignments_to(variable))
        if (other != step && is_in_loop(gimple_bb(step)->loop_father, gimple_bb(other)))
            return false;
    return true;
}

bool string_walks::is_length_of(tree value, tree string, const gimple *reader) {
    value = original_of(value, reader);
    const gimple *definition = nearby_definition(value, reader);
    if (!definition && VAR_P(value) && is_gimple_reg(value) && assignments_to(value).length() == 1)
        definition = assignments_to(value)[0];
    if (is_copy(definition))
        return is_temporary(gimple_assign_rhs1(definition)) &&
               is_length_of(gimple_assign_rhs1(definition), string, definition);
    return definition && gimple_call_builtin_p(definition, BUILT_IN_STRLEN) &&
           operand_equal_p(original_of(gimple_call_arg(definition, 0), definition), string, 0);
}

/* Whether `index` starts at 0, and steps only past characters of `string`. */
bool string_walks::is_index_of(tree index, tree string) {
    if (!VAR_P(index) || !is_gimple_reg(index))
        return false;
    auto_vec<gimple *> steps;
    steps.safe_splice(assignments_to(index));
    bool starts = false;
    for (const gimple *step : steps) {
        if (gimple_assign_single_p(step) && integer_zerop(gimple_assign_rhs1(step))) {
            starts = true;
            continue;
        }
        const gcond *guard = guard_of(step);
        if (!guard || !is_one_step(step, index))
            return false;
        const gimple *load = tested_character(guard);
        bool is_reversed = gimple_cond_code(guard) == GT_EXPR;
        tree lesser = is_reversed ? gimple_cond_rhs(guard) : gimple_cond_lhs(guard);
        tree greater = is_reversed ? gimple_cond_lhs(guard) : gimple_cond_rhs(guard);
        if (load ? !is_sum_of(nearby_definition(pointer_of(load), load), string, index)
                 : !(is_reversed || gimple_cond_code(guard) == LT_EXPR) || original_of(lesser, guard) != index ||
                       !is_length_of(greater, string, guard))
            return false;
    }
    return starts;
}

bool string_walks::stays_in_string(const gassign *sum) {
    tree pointer = original_of(gimple_assign_rhs1(sum), sum);
    if (is_one_step(sum, pointer)) {
        const gimple *load = tested_character(guard_of(sum));
        return load && original_of(pointer_of(load), load) == pointer;
    }
    bool is_fixed = !DECL_P(pointer) || assignments_to(pointer).length() <= (VAR_P(pointer) ? 1 : 0);
    return is_fixed && is_index_of(original_of(gimple_assign_rhs2(sum), sum), pointer);
}
