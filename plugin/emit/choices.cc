#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/accesses.h"
#include "effects/region.h"
#include "emit/choices.h"
#include "emit/code.h"
#include "syntax/stages.h"

static tree chosen_type(const gimple *call) {
    return TREE_TYPE(gimple_call_return_type(as_a<const gcall *>(call)));
}

/* Under _GLIBCXX_ASSERTIONS, std::clamp checks its bounds. */
static bool may_fail(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    for (cgraph_edge *call = node ? node->callees : NULL; call; call = call->next_callee)
        if (TREE_THIS_VOLATILE(call->callee->decl) && !fndecl_built_in_p(call->callee->decl, BUILT_IN_UNREACHABLE))
            return true;
    return false;
}

/* With no comparison of the program's. */
static bool is_choice_of_number(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || !is_one_of(name_of(callee), "min max clamp") || !is_from_std(callee) || class_of(callee) ||
        gimple_call_num_args(statement) != (id_equal(DECL_NAME(callee), "clamp") ? 3 : 2) || is_stage(callee) ||
        TREE_CODE(TREE_TYPE(TREE_TYPE(callee))) != REFERENCE_TYPE || may_fail(callee))
        return false;
    tree type = chosen_type(statement);
    return !TYPE_VOLATILE(type) &&
           (TREE_CODE(type) == INTEGER_TYPE || TREE_CODE(type) == BOOLEAN_TYPE || SCALAR_FLOAT_TYPE_P(type));
}

/* The statement that always runs next, and only after this one, exceptions aside; or null. */
static gimple *next_in_line(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_next(&at);
    for (basic_block block = gimple_bb(statement); gsi_end_p(at); at = gsi_after_labels(block)) {
        edge way = find_fallthru_edge(block->succs);
        if (!way || !single_pred_p(way->dest) || way->dest->index == EXIT_BLOCK)
            return NULL;
        block = way->dest;
    }
    return gsi_stmt(at);
}

namespace {

struct replacer {
    hash_map<tree, unsigned> mentions;

    replacer();
    bool is_used_once(tree pointer);
    gimple *find_load(gcall *call, vec<gimple *> *copies);
    bool replace(gcall *call);
};

} // namespace

replacer::replacer() {
    for (gimple *statement : statements_of(cfun)) {
        auto_vec<mention> names;
        collect_mentions(statement, &names);
        for (const mention &named : names)
            mentions.get_or_insert(named.variable)++;
    }
}

/* One mention assigns it. */
bool replacer::is_used_once(tree pointer) {
    return pointer && VAR_P(pointer) && is_gimple_reg(pointer) && mentions.get_or_insert(pointer) == 2;
}

/* A temporary that holds another argument, as in `std::max(0, std::min(a, b))`, is set only once. */
static bool leaves_operands_alone(gimple *statement) {
    if (is_gimple_debug(statement) || gimple_call_internal_p(statement, IFN_ASAN_MARK))
        return true;
    tree target = gimple_get_lhs(statement);
    if (target && !is_gimple_reg(target) && !(VAR_P(target) && DECL_ARTIFICIAL(target) && !DECL_NAME(target)))
        return false;
    return is_gimple_assign(statement) || is_choice_of_number(statement) ||
           (is_gimple_call(statement) && (gimple_call_flags(statement) & (ECF_CONST | ECF_PURE)));
}

static bool loads_through(const gimple *statement, tree pointer, tree type) {
    tree source = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    return source && TREE_CODE(source) == MEM_REF && TREE_OPERAND(source, 0) == pointer &&
           integer_zerop(TREE_OPERAND(source, 1)) && !TREE_THIS_VOLATILE(source) &&
           types_compatible_p(TREE_TYPE(source), type);
}

/* The only use of the result, if it loads the number before anything can have changed it; or null. */
gimple *replacer::find_load(gcall *call, vec<gimple *> *copies) {
    tree pointer = gimple_call_lhs(call);
    for (gimple *next = next_in_line(call); next && is_used_once(pointer); next = next_in_line(next)) {
        if (loads_through(next, pointer, chosen_type(call)))
            return next;
        if (!leaves_operands_alone(next))
            break;
        if (gimple_assign_single_p(next) && gimple_assign_rhs1(next) == pointer) {
            copies->safe_push(next);
            pointer = gimple_assign_lhs(next);
        }
    }
    return NULL;
}

static tree computed_before(gcall *call, tree type, tree_code code, tree a, tree b = NULL_TREE, tree c = NULL_TREE) {
    tree result = create_tmp_reg(type);
    gassign *assignment = gimple_build_assign(result, code, a, b, c);
    gimple_set_location(assignment, gimple_location(call));
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_insert_before(&at, assignment, GSI_SAME_STMT);
    return result;
}

static tree loaded_argument(gcall *call, unsigned index, tree type) {
    tree address = unshare_expr(gimple_call_arg(call, index));
    tree object = build2(MEM_REF, type, address, build_zero_cst(build_pointer_type(type)));
    if (TREE_CODE(address) == ADDR_EXPR && types_compatible_p(TREE_TYPE(TREE_OPERAND(address, 0)), type))
        object = TREE_OPERAND(address, 0);
    else if (TREE_CODE(address) == ADDR_EXPR)
        TREE_OPERAND(object, 0) = computed_before(call, TREE_TYPE(address), ADDR_EXPR, address);
    return computed_before(call, type, TREE_CODE(object), object);
}

/* The library gives the first unless the second is strictly beyond it, which settles NaNs and the sign of zero. */
static tree choose(gcall *call, tree_code code, tree first, tree second) {
    tree type = TREE_TYPE(first);
    if (TREE_CODE(type) == INTEGER_TYPE)
        return computed_before(call, type, code, first, second);
    tree is_beyond = computed_before(call, boolean_type_node, code == MIN_EXPR ? LT_EXPR : GT_EXPR, second, first);
    return computed_before(call, type, COND_EXPR, is_beyond, second, first);
}

static tree chosen_value(gcall *call) {
    tree type = TYPE_MAIN_VARIANT(chosen_type(call));
    tree first = loaded_argument(call, 0, type);
    tree second = loaded_argument(call, 1, type);
    bool is_min = id_equal(DECL_NAME(gimple_call_fndecl(call)), "min");
    tree value = choose(call, is_min ? MIN_EXPR : MAX_EXPR, first, second);
    return gimple_call_num_args(call) == 2 ? value : choose(call, MIN_EXPR, value, loaded_argument(call, 2, type));
}

bool replacer::replace(gcall *call) {
    auto_vec<gimple *> unneeded;
    gimple *load = find_load(call, &unneeded);
    if (!load)
        return false;
    gimple_stmt_iterator use = gsi_for_stmt(load);
    gimple_assign_set_rhs_from_tree(&use, chosen_value(call));
    unneeded.safe_push(call);
    for (gimple *statement : unneeded) {
        basic_block block = gimple_bb(statement);
        gimple_stmt_iterator at = gsi_for_stmt(statement);
        gsi_remove(&at, true);
        gimple_purge_dead_eh_edges(block);
    }
    return true;
}

/* From the last to the first, since the outer call of `std::min(std::max(x, low), high)` becomes the inner one's load. */
bool replace_choices() {
    auto_vec<gcall *> calls;
    for (gimple *statement : statements_of(cfun))
        if (is_choice_of_number(statement))
            calls.safe_push(as_a<gcall *>(statement));
    if (calls.is_empty() || cfun->can_throw_non_call_exceptions)
        return false;
    replacer state;
    bool has_changed = false;
    while (!calls.is_empty())
        has_changed |= state.replace(calls.pop());
    return has_changed;
}
