#include "gcc-compat.h"

#include "stream/plan/formulas.h"
#include "stream/plan/addresses.h"

static bool is_scratch(const stream_plan *plan, const use &made) {
    const object *root = root_of(made.base);
    return root->kind == OBJECT_COPY && clause_naming(plan->mark, root->decl)->kind != CLAUSE_PRIVATE;
}

bool may_be_at(const use &made, tree address) {
    tree base = base_of(address);
    if (TREE_CODE(base) != ADDR_EXPR)
        return true;
    const object *whole = whole_of(made.base);
    return (whole->kind == OBJECT_VARIABLE || whole->kind == OBJECT_COPY) && whole->decl == TREE_OPERAND(base, 0);
}

/* `counts` says which of the stream's writes matter.  A load that the summaries have left out is judged by its type. */
template <typename test> static bool may_change(stream_plan *plan, tree load, test counts) {
    if (TREE_READONLY(load))
        return false;
    tree base = base_of(TREE_OPERAND(load, 0));
    tree variable = TREE_CODE(base) == ADDR_EXPR ? TREE_OPERAND(base, 0) : NULL_TREE;
    if (CONSTANT_CLASS_P(base) || (variable && VAR_P(variable) && DECL_THREAD_LOCAL_P(variable)))
        return true;
    bool is_found = false;
    for (const use &made : plan->uses) {
        if (is_write(made) || made.location != EXPR_LOCATION(load) || !may_be_at(made, TREE_OPERAND(load, 0)) ||
            (!variable && is_by_name(made)))
            continue;
        if (is_scratch(plan, made) || has_writer(plan, made, counts))
            return true;
        is_found = true;
    }
    for (const use &made : plan->uses)
        if (!is_found && variable && is_write(made) && variable_used(made) == variable && counts(made))
            return true;
    if (!plan->addresses) /* while the stream is being cut */
        return !is_found && !variable;
    footprint read = {};
    read.type = TREE_TYPE(load);
    read.field = loaded_field(load);
    for (const footprint &write : plan->addresses->writes)
        if (!is_found && !variable && types_may_meet(write, read))
            return true;
    return false;
}

tree whole_reader::given(tree variable, gimple *) {
    for (gimple *assignment : assignments_of(flow, variable))
        if (stream_of(flow, assignment) == plan->mark)
            return NULL_TREE;
    return variable;
}

tree whole_reader::opaque(tree variable, gimple *use) {
    if (gimple_bb(use)->loop_father != item_loop && is_in_inner_loop(plan, gimple_bb(use)))
        for (gimple *assignment : assignments_of(flow, variable))
            if (gimple_bb(assignment)->loop_father == gimple_bb(use)->loop_father)
                return expression_reader::opaque(variable, use);
    return build1(SAVE_EXPR, TREE_TYPE(variable), variable);
}

static bool has_inner_counter(tree expression) {
    return has_node(expression, [](tree node) { return TREE_CODE(node) == RANGE_EXPR && !is_item_counter(node); });
}

footprint settled_by_item(stream_plan *plan, const footprint &made) {
    auto settle = [&](tree node) {
        if (TREE_CODE(node) != MEM_REF || has_inner_counter(node))
            return node;
        if (may_change(plan, node, [](const use &) { return true; }))
            return build1(SAVE_EXPR, TREE_TYPE(node), integer_zero_node);
        /* Before the loop it is not known whether any item will come to it. */
        node = copy_node(node);
        TREE_THIS_NOTRAP(node) = false;
        return node;
    };
    return with_expressions(made, [&](tree expression) { return rewritten(expression, settle); });
}

bool local_reader::is_before_place(gimple *statement) {
    basic_block block = gimple_bb(statement);
    bool is_temporary = DECL_P(gimple_get_lhs(statement)) ? DECL_ARTIFICIAL(gimple_get_lhs(statement)) : true;
    return facts_of(plan, block)->segment <= segment &&
           (!is_temporary || block == gimple_bb(place) || !dominated_by_p(CDI_DOMINATORS, block, gimple_bb(place)));
}

/* An iterator that has its value by then is read as the memory that it is. */
bool local_reader::is_beyond_reach(gimple *statement) {
    return stream_reader::is_beyond_reach(statement) || facts_of(plan, gimple_bb(statement))->segment < segment ||
           (facts_of(plan, gimple_bb(statement))->segment == segment && statement != place &&
            dominated_by_p(CDI_DOMINATORS, gimple_bb(place), gimple_bb(statement)));
}

static bool has_definition(const vec<definition> &all, const definition &wanted) {
    for (const definition &source : all)
        if (source.statement == wanted.statement && source.carried == wanted.carried)
            return true;
    return false;
}

tree local_reader::given(tree variable, gimple *use) {
    if (use == place)
        return variable;
    auto_vec<definition, 4> here, there;
    reaching_definitions(flow, variable, use, &here);
    for (const definition &source : here)
        if (stream_of(flow, source.statement) == plan->mark && !is_before_place(source.statement))
            return NULL_TREE;
    reaching_definitions(flow, variable, place, &there);
    for (const definition &source : here)
        if (!has_definition(there, source))
            return NULL_TREE;
    return here.length() == there.length() ? variable : NULL_TREE;
}

bool local_reader::may_be_stale(tree load, gimple *statement, bool ignores_guesses) {
    return may_change(plan, load, [&](const use &write) {
        if (ignores_guesses && write.callee &&
            effects_of(plan->analysis, write.statement).trusted.contains(write.callee))
            return false;
        return place != statement ? write.where->segment > segment && write.where->segment <= sink_segment(plan)
                                  : write.statement == place;
    });
}

tree local_reader::settled(tree expression, gimple *statement, bool ignores_guesses) {
    bool is_sure = place == statement ||
                   (single_succ_p(gimple_bb(place)) && single_succ(gimple_bb(place)) == gimple_bb(statement));
    return rewritten(expression, [&](tree node) {
        if (TREE_CODE(node) != MEM_REF)
            return node;
        if (may_be_stale(node, statement, ignores_guesses))
            return unknown_value(TREE_TYPE(node));
        node = copy_node(node);
        TREE_THIS_NOTRAP(node) &= is_sure;
        return node;
    });
}
