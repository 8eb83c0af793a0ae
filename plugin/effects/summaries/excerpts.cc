#include "gcc-compat.h"

#include "effects/summaries/excerpts.h"
#include "effects/accesses.h"
#include "effects/region.h"
#include "effects/summaries/footprints.h"
#include "effects/summaries/writer.h"
#include "roots.h"

bool is_foreseeable(tree expression) {
    return !has_node(expression,
                     [](tree node) { return TREE_CODE(node) == RANGE_EXPR || TREE_CODE(node) == LIST_EXPR; });
}

bool is_private_holder(tree pointer) {
    tree variable, type = local_holder_at(pointer, &variable);
    return type && may_contain_pointers(type);
}

class excerpt::reader : public expression_reader {
  public:
    reader(definitions *flow, excerpt *stretch) : expression_reader(flow), stretch(stretch) {}

  protected:
    tree given(tree variable, gimple *use) override {
        return stretch->foreseen.get(variable) || stretch->is_given(variable, use) ? variable : NULL_TREE;
    }

    bool can_load(tree) override {
        return true;
    }

    bool is_beyond_reach(gimple *statement) override {
        return !stretch->blocks.contains(gimple_bb(statement));
    }

  private:
    excerpt *stretch;
};

void excerpt::foresee(definitions *flow, const annotation *mark, gimple *statement) {
    tree target = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (!target || !is_gimple_reg(target) || !POINTER_TYPE_P(TREE_TYPE(target)) || hiding.contains(statement))
        return;
    bool is_inner = TREE_CODE(target) == SSA_NAME || DECL_ARTIFICIAL(target) || mark->locals->contains(target);
    if (is_inner && assignments_of(flow, target).length() == 1 && can_foresee(as_a<gassign *>(statement)))
        foreseen.put(target, statement);
}

bool excerpt::is_foreseen(gimple *statement) {
    return gimple_get_lhs(statement) && foreseen.get(gimple_get_lhs(statement));
}

bool excerpt::leads_to_shared_memory() const {
    for (const excerpt_input &input : inputs)
        if (input.flags != FOOT_ALL_OWN)
            return true;
    return has_too_many_inputs;
}

int excerpt::number_of(tree variable) const {
    for (unsigned i = 0; i < inputs.length(); i++)
        if (inputs[i].variable == variable)
            return i;
    return -1;
}

void excerpt::add_input(tree variable) {
    if (number_of(variable) >= 0 || TREE_CODE(variable) == FUNCTION_DECL)
        return;
    gimple **definition = foreseen.get(variable);
    if (!definition && !(is_gimple_reg(variable) ? is_given(variable, start) : is_filled_before(variable)))
        return;
    excerpt_input input = {.variable = variable, .definition = definition ? *definition : NULL, .flags = 0};
    input.flags =
        is_gimple_reg(variable) && !POINTER_TYPE_P(TREE_TYPE(variable)) ? unsigned(FOOT_ALL_OWN) : flags_of(input);
    inputs.safe_push(input);
}

/* Those that the summary needs. */
void excerpt::add_inputs_of(gimple *statement) {
    bool moves_pointers =
        is_gimple_assign(statement) &&
        (may_contain_pointers(TREE_TYPE(gimple_assign_lhs(statement))) ||
         is_folded_copy(gimple_assign_lhs(statement)) || is_folded_copy(gimple_assign_rhs1(statement)));
    if (is_foreseen(statement) || !(moves_pointers || is_gimple_call(statement) || hiding.contains(statement)))
        return;
    auto visit = [](tree *node, int *descends, void *data) {
        *descends = !TYPE_P(*node) && !DECL_P(*node);
        bool is_variable = TREE_CODE(*node) == SSA_NAME || VAR_P(*node) || TREE_CODE(*node) == PARM_DECL;
        if (is_variable && !is_inert(*node) &&
            (!is_gimple_reg(*node) || POINTER_TYPE_P(TREE_TYPE(*node)) || INTEGRAL_TYPE_P(TREE_TYPE(*node))))
            static_cast<excerpt *>(data)->add_input(*node);
        return NULL_TREE;
    };
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
        walk_tree(gimple_op_ptr(statement, i), visit, this, NULL);
}

void excerpt::add_steps(reader *from, gimple *statement) {
    auto settle = [&](tree node) {
        if (TREE_CODE(node) != MEM_REF)
            return node;
        tree base = base_of(TREE_OPERAND(node, 0));
        bool is_private =
            CONSTANT_CLASS_P(base) || (TREE_CODE(base) == ADDR_EXPR && !is_filled_before(TREE_OPERAND(base, 0)));
        return !is_private && may_be_stale(node) ? unknown_value(TREE_TYPE(node)) : node;
    };
    auto add_leaf = [&](tree node) {
        if (TREE_CODE(node) == ADDR_EXPR || DECL_P(node) || TREE_CODE(node) == SSA_NAME)
            add_input(TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node);
        return false;
    };
    auto_vec<footprint> found;
    collect_footprints(from, statement, &found);
    for (footprint made : found) {
        if (!hiding.contains(statement) && !made.arguments) {
            if (!made.cells)
                continue;
            made.address = base_of(made.address);
            made.size = size_zero_node;
        }
        made = with_expressions(made, [&](tree expression) {
            expression = rewritten(expression, settle);
            has_node(expression, add_leaf);
            return expression;
        });
        steps.safe_push({.made = made, .is_hiding = hiding.contains(statement)});
    }
}

/* Without an input that leads to nothing shared, libspar only knows less. */
void excerpt::drop_extra_inputs() {
    for (unsigned i = inputs.length(); i-- && inputs.length() > MOST_FOOTPRINT_ARGUMENTS;)
        if (inputs[i].flags == FOOT_ALL_OWN)
            inputs.ordered_remove(i);
    has_too_many_inputs = inputs.length() > MOST_FOOTPRINT_ARGUMENTS;
    if (has_too_many_inputs)
        inputs.truncate(0);
}

void excerpt::read(definitions *flow, const annotation *mark) {
    auto_vec<gimple *> statements;
    tree name = DECL_NAME(current_function_decl);
    for (basic_block block : blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (!is_gimple_debug(statement))
                statements.safe_push(statement);
            if (hiding.contains(statement) && is_gimple_call(statement) && gimple_call_fndecl(statement))
                name = get_identifier(shown_name(gimple_call_fndecl(statement)));
        });
    start = statements[0];
    for (unsigned i = 0; i < prelude.length(); i++)
        statements.safe_insert(i, prelude[i]);
    function = keep(build_decl(mark->location, FUNCTION_DECL, name, build_function_type_list(void_type_node, NULL)));
    for (gimple *statement : statements)
        foresee(flow, mark, statement);
    for (gimple *statement : statements)
        add_inputs_of(statement);
    portable_footprints scope;
    reader from(flow, this);
    for (gimple *statement : statements)
        add_steps(&from, statement);
    drop_extra_inputs();
}

tree excerpt::argument(expression_reader *from, const excerpt_input &input) const {
    return input.definition                ? from->assigned_by(input.definition)
           : is_gimple_reg(input.variable) ? from->value_of(input.variable, start)
                                           : from->address_of(input.variable, start);
}

footprint excerpt::call(expression_reader *from) const {
    footprint made = {};
    made.address = made.size = unknown_value(ptr_type_node);
    made.arguments = make_tree_vec(inputs.length());
    for (unsigned i = 0; i < inputs.length(); i++)
        TREE_VEC_ELT(made.arguments, i) = argument(from, inputs[i]);
    made.origin = start;
    made.holder = current_function_decl;
    made.unseen_callee = function;
    made.type = void_type_node;
    made.location = DECL_SOURCE_LOCATION(function);
    return made;
}

unsigned excerpt::call_flags() const {
    return FOOT_IS_EXCERPT | (has_too_many_inputs ? FOOT_IS_UNTOLD : 0);
}

namespace {

class excerpt_writer : public footprint_writer {
  public:
    explicit excerpt_writer(excerpt *stretch) : stretch(stretch) {}

  protected:
    int leaf(tree node) override {
        tree variable = TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
        int number = stretch->number_of(variable);
        if (number >= 0)
            return add_parameter(number, TREE_TYPE(node));
        return variable == node || stretch->is_filled_before(variable) ? 0 : value_of(null_pointer_node);
    }

  private:
    excerpt *stretch;
};

} // namespace

void excerpt::write() {
    excerpt_writer footprints(this);
    for (const step &each : steps) {
        if (each.is_hiding || each.made.arguments)
            footprints.add(each.made, NULL, each.is_hiding ? 0 : FOOT_IS_QUIET);
        else
            footprints.add_stores(each.made);
    }
    footprints.finish_function(function, NULL_TREE);

    body_writer summary;
    summary.stretch = this;
    body_heading heading = {};
    heading.kind = BODY_FUNCTION;
    heading.symbol = decl_symbol(function);
    write_statements(&summary, &heading);
    heading.value_count = summary.value_count;
    add_body(heading, summary.operations);
    write_wanted_bodies();
}
