/* What a statement puts in memory, member by member.  With that libspar can follow a pointer from `c.to = account` to
   another file's `c->to->balance`, though `c` has no address before the call; see runtime/footprints/cells.h. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/calls.h"
#include "effects/footprints/footprints.h"
#include "effects/region.h"

static const unsigned MOST_CELLS = 48;

static bool is_zeroing(gimple *statement) {
    if (gimple_call_builtin_p(statement, BUILT_IN_MEMSET))
        return integer_zerop(gimple_call_arg(statement, 1));
    return gimple_assign_single_p(statement) && !gimple_clobber_p(statement) &&
           initializer_zerop(gimple_assign_rhs1(statement));
}

static bool is_stored_later(gimple *statement, tree field) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at))
        if (gimple_assign_single_p(gsi_stmt(at)) && innermost_field(gimple_assign_lhs(gsi_stmt(at))) == field)
            return true;
    return false;
}

/* Looks back along the straight way to `use` for the store to a member of a local variable. */
static tree value_of_member(expression_reader *reader, tree member, gimple *use) {
    tree variable = get_base_address(member);
    bool may_look = auto_var_p(variable) && !TREE_ADDRESSABLE(variable);
    for (gimple_stmt_iterator at = gsi_for_stmt(use); may_look;) {
        gsi_prev(&at);
        while (gsi_end_p(at) && single_pred_p(at.bb))
            at = gsi_last_bb(single_pred(at.bb));
        tree target = gsi_end_p(at) ? NULL_TREE : gimple_get_lhs(gsi_stmt(at));
        if (target && operand_equal_p(target, member, 0) && gimple_assign_single_p(gsi_stmt(at)))
            return reader->value_of(gimple_assign_rhs1(gsi_stmt(at)), gsi_stmt(at));
        if (target == variable && is_zeroing(gsi_stmt(at)))
            return build_zero_cst(TREE_TYPE(member));
        may_look = !gsi_end_p(at) &&
                   !(target && get_base_address(target) == variable && refs_may_alias_p(target, member, false));
    }
    return reader->value_of(member, use);
}

namespace {

struct cell_finder {
    expression_reader *reader;
    gimple *statement;
    bool zeroes;
    auto_vec<tree> cells = {};

    void add(tree type, tree field, tree source);
    tree finish();
};

} // namespace

/* `source` is what is copied there, or null if that is not known.  A null pointer leads nowhere, so it does not count. */
void cell_finder::add(tree type, tree field, tree source) {
    if (TREE_CODE(type) == ARRAY_TYPE)
        return add(strip_array_types(type), field, NULL_TREE);
    if (TREE_CODE(type) == RECORD_TYPE) {
        for (tree member : fields_of(type))
            if (cells.length() <= 2 * MOST_CELLS)
                add(TREE_TYPE(member), member,
                    source ? build3(COMPONENT_REF, TREE_TYPE(member), source, member, NULL_TREE) : NULL_TREE);
        return;
    }
    bool is_pointer = POINTER_TYPE_P(type);
    if ((!is_pointer && !INTEGRAL_TYPE_P(type)) ||
        (zeroes && (is_pointer || (field && is_stored_later(statement, field)))))
        return;
    cells.safe_push(field ? field : type);
    cells.safe_push(zeroes                        ? build_zero_cst(type)
                    : !source                     ? unknown_value(type)
                    : handled_component_p(source) ? value_of_member(reader, source, statement)
                                                  : reader->value_of(source, statement));
}

tree cell_finder::finish() {
    if (cells.is_empty())
        return NULL_TREE;
    if (cells.length() > 2 * MOST_CELLS) {
        cells.truncate(2);
        cells[0] = void_type_node;
        cells[1] = unknown_value(ptr_type_node);
    }
    tree result = make_tree_vec(cells.length());
    for (unsigned i = 0; i < cells.length(); i++)
        TREE_VEC_ELT(result, i) = cells[i];
    return result;
}

/* A loop that fills an array has another value for each element. */
static bool is_in_array(tree address) {
    return has_node(address, [](tree node) { return TREE_CODE(node) == RANGE_EXPR; });
}

tree cells_of_write(expression_reader *reader, const footprint &write) {
    gimple *statement = write.origin;
    cell_finder finder = {.reader = reader, .statement = statement, .zeroes = is_zeroing(statement)};
    tree source = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    bool is_known = source && TYPE_MAIN_VARIANT(TREE_TYPE(source)) == TYPE_MAIN_VARIANT(write.type) &&
                    TREE_CODE(source) != CONSTRUCTOR;
    if (source && is_gimple_val(source) && is_gimple_reg_type(write.type))
        is_known = useless_type_conversion_p(write.type, TREE_TYPE(source));
    finder.add(write.type, write.field, is_known && !is_in_array(write.address) ? source : NULL_TREE);
    return finder.finish();
}

tree cells_of_arguments(expression_reader *reader, gcall *call) {
    cell_finder finder = {.reader = reader, .statement = call, .zeroes = false};
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (TREE_CODE(TREE_TYPE(argument)) == RECORD_TYPE)
            finder.add(TREE_TYPE(argument), NULL_TREE, is_memory(argument) ? argument : NULL_TREE);
    }
    return finder.finish();
}
