/* Tells `p = p->next` from `p = buffer`, and other things that a look at a variable's assignments shows. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/summaries/writer.h"

static const unsigned MOST_STEPS = 48;

tree place_key(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF)
        return TREE_OPERAND(reference, 1);
    if (TREE_CODE(reference) == MEM_REF)
        return DECL_P(TREE_OPERAND(reference, 0)) ? TREE_OPERAND(reference, 0) : NULL_TREE;
    return DECL_P(reference) ? reference : NULL_TREE;
}

int part_of_block(const body_writer *writer, basic_block block) {
    const int *part = writer->region ? writer->region->parts_by_block.get(block) : NULL;
    return part ? *part : 0;
}

gimple *only_assignment(body_writer *writer, tree variable) {
    if (TREE_CODE(variable) == SSA_NAME) {
        gimple *definition = SSA_NAME_DEF_STMT(variable);
        return definition && gimple_bb(definition) ? definition : NULL;
    }
    const variable_record *record = writer->variables.get(variable);
    bool has_one = record && record->assignment_count == 1 && !record->parameter;
    return has_one ? writer->assignments[record->first_assignment - 1].statement : NULL;
}

/* Each mention of `a->b->c` loads `a->b` into a temporary of its own. */
static bool is_same_place(body_writer *writer, tree first, tree second, unsigned depth = 0) {
    if (first == second)
        return true;
    if (TREE_CODE(first) != TREE_CODE(second) || depth == MOST_STORES)
        return false;
    if (TREE_CODE(first) == COMPONENT_REF || TREE_CODE(first) == MEM_REF)
        return operand_equal_p(TREE_OPERAND(first, 1), TREE_OPERAND(second, 1), 0) &&
               is_same_place(writer, TREE_OPERAND(first, 0), TREE_OPERAND(second, 0), depth + 1);
    if (!is_gimple_reg(first) || !is_gimple_reg(second))
        return operand_equal_p(first, second, 0);
    gimple *left = only_assignment(writer, first), *right = only_assignment(writer, second);
    return left && right && gimple_assign_single_p(left) && gimple_assign_single_p(right) &&
           is_same_place(writer, gimple_assign_rhs1(left), gimple_assign_rhs1(right), depth + 1);
}

namespace {

/* Looks for a way from a statement's operands back to `origin`, by additions, and for pointers by loads and calls. */
struct derivation {
    body_writer *writer;
    tree origin;
    unsigned steps;

    bool holds_for(tree operand);
    bool holds_for(gimple *statement);
};

} // namespace

bool derivation::holds_for(tree operand) {
    if (++steps > MOST_STEPS)
        return false;
    if (is_gimple_reg(origin) ? operand == origin : !is_gimple_reg(operand) && is_same_place(writer, operand, origin))
        return true;
    if (TREE_CODE(operand) == ADDR_EXPR || is_memory(operand)) {
        tree pointer = base_pointer(TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : operand);
        return pointer && POINTER_TYPE_P(TREE_TYPE(operand)) && holds_for(pointer);
    }
    if (!is_gimple_reg(operand))
        return false;
    if (gimple *definition = only_assignment(writer, operand))
        return holds_for(definition);
    bool holds = false;
    if (const variable_record *record = writer->variables.get(operand))
        for_each_assignment(writer, *record, [&](const assignment &each) {
            /* `end++` leads only back to `end`. */
            bool is_step = is_gimple_assign(each.statement) && gimple_assign_rhs1(each.statement) == operand;
            holds = holds || (!is_step && holds_for(each.statement));
        });
    return holds;
}

bool derivation::holds_for(gimple *statement) {
    if (const gcall *call = dyn_cast<gcall *>(statement)) {
        for (unsigned i = 0; i < gimple_call_num_args(call) && POINTER_TYPE_P(TREE_TYPE(origin)); i++)
            if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))) && holds_for(gimple_call_arg(call, i)))
                return true;
        return false;
    }
    if (!is_gimple_assign(statement))
        return false;
    tree_code code = gimple_assign_rhs_code(statement);
    bool keeps_first = gimple_assign_single_p(statement) || CONVERT_EXPR_CODE_P(code) || code == PLUS_EXPR ||
                       code == MINUS_EXPR || code == POINTER_PLUS_EXPR;
    return (keeps_first && holds_for(gimple_assign_rhs1(statement))) ||
           (code == PLUS_EXPR && holds_for(gimple_assign_rhs2(statement)));
}

static bool derives_from(body_writer *writer, gimple *statement, tree origin) {
    derivation search = {.writer = writer, .origin = origin, .steps = 0};
    return search.holds_for(statement);
}

/* A cursor may end, or go on in another block, but it does not come round again. */
static bool starts_afresh(body_writer *writer, gimple *statement) {
    if (!POINTER_TYPE_P(TREE_TYPE(gimple_get_lhs(statement))))
        return false;
    for (unsigned step = 0; statement && gimple_assign_single_p(statement) && step < MOST_STORES; step++) {
        tree source = gimple_assign_rhs1(statement);
        if (!is_gimple_reg(source))
            return integer_zerop(source);
        statement = only_assignment(writer, source);
    }
    return statement && is_gimple_call(statement);
}

/* In a region, only its own assignments count. */
static bool advances(body_writer *writer, const variable_record &record, tree place) {
    bool moves_on = false, comes_round = false;
    for_each_assignment(writer, record, [&](const assignment &each) {
        if (comes_round || (writer->region && !part_of(writer, each.statement)) ||
            (!is_gimple_reg(place) && !is_same_place(writer, gimple_get_lhs(each.statement), place)))
            return;
        if (derives_from(writer, each.statement, place))
            moves_on = true;
        else
            comes_round = !starts_afresh(writer, each.statement);
    });
    return moves_on && !comes_round;
}

bool register_advances(body_writer *writer, tree variable) {
    gcc_assert(writer->region);
    if (writer->region->counters.get(variable))
        return true;
    variable_record *record = writer->variables.get(variable);
    if (!record || writer->region->own.contains(variable))
        return false;
    if (!record->advances)
        record->advances = advances(writer, *record, variable) ? 1 : -1;
    return record->advances > 0;
}

bool place_advances(body_writer *writer, tree reference) {
    tree key = place_key(reference), base = get_base_address(reference);
    const variable_record *record = key ? writer->places.get(key) : NULL;
    if (!record || record->assignment_count > MOST_STORES)
        return false;
    /* An automatic variable starts again with each call. */
    bool lasts = writer->region ? writer->part && !writer->region->own.contains(base) : !auto_var_p(base);
    return lasts && advances(writer, *record, reference);
}

bool was_stored(body_writer *writer, tree reference) {
    tree key = place_key(reference), pointer = base_pointer(reference);
    const variable_record *record = key ? writer->places.get(key) : NULL;
    const variable_record *base = pointer ? writer->variables.get(pointer) : NULL;
    if (!record || record->assignment_count > MOST_STORES || (base && base->assignment_count + !!base->parameter > 1))
        return false;
    bool is_stored = false;
    for_each_assignment(writer, *record, [&](const assignment &store) {
        if (is_stored || !store.is_done || !part_of(writer, store.statement) != !writer->part ||
            !is_same_place(writer, gimple_get_lhs(store.statement), reference))
            return;
        if (!dom_info_available_p(CDI_DOMINATORS)) {
            calculate_dominance_info(CDI_DOMINATORS);
            writer->has_own_dominators = true;
        }
        is_stored = dominated_by_p(CDI_DOMINATORS, gimple_bb(writer->statement), gimple_bb(store.statement));
    });
    return is_stored;
}

/* The one statement that uses a temporary, if it is in the same block and none further on names it; or null. */
static gimple *only_user(gimple *definition) {
    tree temporary = gimple_assign_lhs(definition);
    if (TREE_CODE(temporary) != SSA_NAME && !(VAR_P(temporary) && DECL_ARTIFICIAL(temporary)))
        return NULL;
    gimple *user = NULL;
    gimple_stmt_iterator at = gsi_for_stmt(definition);
    for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at))
        for (unsigned i = 0; i < gimple_num_ops(gsi_stmt(at)) && !is_gimple_debug(gsi_stmt(at)); i++) {
            tree operand = gimple_op(gsi_stmt(at), i);
            if (operand != temporary &&
                !(operand && TREE_CODE(operand) == ARRAY_REF && TREE_OPERAND(operand, 1) == temporary))
                continue;
            if (user)
                return NULL;
            user = gsi_stmt(at);
        }
    return user;
}

/* The store that ends `count += n`, given its load; or null. */
static gimple *end_of_tally(gimple *load) {
    if (!gimple_assign_single_p(load) || !is_memory(gimple_assign_rhs1(load)) ||
        !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(load))))
        return NULL;
    for (gimple *step = load, *user; (user = only_user(step)) && is_gimple_assign(user); step = user) {
        if (is_memory(gimple_assign_lhs(user)))
            return operand_equal_p(gimple_assign_lhs(user), gimple_assign_rhs1(load), 0) ? user : NULL;
        tree_code code = gimple_assign_rhs_code(user);
        bool subtracts = code == MINUS_EXPR && gimple_assign_rhs1(user) == gimple_assign_lhs(step);
        if (!INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(user))) ||
            (code != PLUS_EXPR && !subtracts && !CONVERT_EXPR_CODE_P(code)))
            return NULL;
    }
    return NULL;
}

bool is_tally(gimple *statement) {
    if (end_of_tally(statement))
        return true;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    for (unsigned step = 0; !gsi_end_p(at) && step < MOST_STORES; step++, gsi_prev(&at))
        if (end_of_tally(gsi_stmt(at)) == statement)
            return true;
    return false;
}
