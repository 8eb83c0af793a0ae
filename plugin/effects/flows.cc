#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/flows.h"
#include "effects/origins.h"

namespace {

/* A register, a variable, a member in all structs of its type, a function's result, or what one of those points at. */
struct carrier {
    auto_vec<carrier *> sources, destinations;
    carrier *target = NULL;
    bool is_released = false;
    bool holds_opened_file = false;
};

struct flow_graph {
    hash_map<tree, carrier *> carriers;
    auto_vec<carrier *> released, opened;

    flow_graph();
    carrier *carrier_of(tree holder);
    carrier *behind(tree pointer);
    void add_flow(carrier *from, carrier *to);
    void add_release(tree argument);
    void add_arguments(gcall *call, tree callee);
    void add_call(gcall *call);
    void add_statement(gimple *statement, tree function);
};

} // namespace

carrier *flow_graph::carrier_of(tree holder) {
    if (!holder)
        return NULL;
    while (TREE_CODE(holder) == ARRAY_REF)
        holder = TREE_OPERAND(holder, 0);
    if (TREE_CODE(holder) == MEM_REF)
        return behind(TREE_OPERAND(holder, 0));
    if (TREE_CODE(holder) == COMPONENT_REF)
        holder = TREE_OPERAND(holder, 1);
    if (!DECL_P(holder) && TREE_CODE(holder) != SSA_NAME)
        return NULL;
    carrier *&known = carriers.get_or_insert(holder);
    if (!known)
        known = new carrier;
    return known;
}

carrier *flow_graph::behind(tree pointer) {
    if (TREE_CODE(pointer) == SSA_NAME && SSA_NAME_DEF_STMT(pointer)) {
        gimple *definition = SSA_NAME_DEF_STMT(pointer);
        if (gimple_assign_single_p(definition) ||
            (is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == POINTER_PLUS_EXPR))
            return behind(gimple_assign_rhs1(definition));
    }
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return carrier_of(TREE_OPERAND(pointer, 0));
    carrier *holder = carrier_of(pointer);
    if (holder && !holder->target)
        holder->target = new carrier;
    return holder ? holder->target : NULL;
}

void flow_graph::add_flow(carrier *from, carrier *to) {
    if (!from || !to)
        return;
    from->destinations.safe_push(to);
    to->sources.safe_push(from);
}

bool is_named_as_release(tree function) {
    if (DECL_CXX_DESTRUCTOR_P(function))
        return true;
    for (const char *verb : {"free", "destroy", "release", "delete", "dispose", "unref", "decref", "close", "finalize",
                             "cleanup", "dealloc"})
        if (strcasestr(name_of(function), verb))
            return true;
    return false;
}

/* A function in another file of the program may release a record that it is free to write. */
static bool may_take_over(const call_description &description, gcall *call, unsigned index) {
    tree type = TREE_TYPE(gimple_call_arg(call, index));
    return !DECL_IN_SYSTEM_HEADER(description.callee) && description.arguments[index].writes && POINTER_TYPE_P(type) &&
           RECORD_OR_UNION_TYPE_P(TREE_TYPE(type));
}

/* release(p), release(&p), or release(pair) for a struct of pointers. */
void flow_graph::add_release(tree argument) {
    tree holder = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : argument;
    released.safe_push(carrier_of(holder));
    if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(holder)))
        for (tree field : fields_of(TREE_TYPE(holder)))
            if (TREE_CODE(field) == FIELD_DECL)
                released.safe_push(carrier_of(field));
}

void flow_graph::add_arguments(gcall *call, tree callee) {
    tree parameter = DECL_ARGUMENTS(callee);
    for (unsigned i = 0; parameter && i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        add_flow(carrier_of(argument), carrier_of(parameter));
        if (POINTER_TYPE_P(TREE_TYPE(parameter)) && POINTER_TYPE_P(TREE_TYPE(argument))) {
            add_flow(behind(argument), behind(parameter));
            add_flow(behind(parameter), behind(argument));
        }
        parameter = DECL_CHAIN(parameter);
    }
    add_flow(carrier_of(callee), carrier_of(gimple_call_lhs(call)));
}

void flow_graph::add_call(gcall *call) {
    call_description description(call);
    if (description.kind == CALL_BODY)
        return add_arguments(call, description.callee);
    if (description.flags & CALL_OPENS_FILE)
        opened.safe_push(carrier_of(gimple_call_lhs(call)));
    bool is_unseen = description.kind == CALL_PROTOTYPE;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (description.arguments[i].frees ||
            (is_unseen && (is_named_as_release(description.callee) || may_take_over(description, call, i))))
            add_release(argument);
        if (description.result.same_as & argument_bit(i))
            add_flow(carrier_of(argument), carrier_of(gimple_call_lhs(call)));
    }
}

void flow_graph::add_statement(gimple *statement, tree function) {
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        add_call(call);
    } else if (greturn *exit = dyn_cast<greturn *>(statement)) {
        add_flow(carrier_of(gimple_return_retval(exit)), carrier_of(function));
    } else if (is_gimple_assign(statement)) {
        for (const origin_step &step : origins_of(statement))
            if (step.kind == ORIGIN_SAME || step.kind == ORIGIN_LOADED)
                add_flow(carrier_of(step.operand), carrier_of(gimple_assign_lhs(statement)));
    }
}

static void spread(vec<carrier *> *pending, bool carrier::*mark, auto_vec<carrier *> carrier::*neighbours) {
    while (!pending->is_empty()) {
        carrier *reached = pending->pop();
        if (!reached || reached->*mark)
            continue;
        reached->*mark = true;
        pending->safe_splice(reached->*neighbours);
    }
}

flow_graph::flow_graph() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->get_fun() && node->get_fun()->cfg)
            for (gimple *statement : statements_of(node->get_fun()))
                add_statement(statement, node->decl);
    spread(&released, &carrier::is_released, &carrier::sources);
    spread(&opened, &carrier::holds_opened_file, &carrier::destinations);
}

/* Built at the first question, which most files never ask. */
static flow_graph &the_graph() {
    static flow_graph *graph = new flow_graph;
    return *graph;
}

bool is_released(tree holder) {
    carrier *found = the_graph().carrier_of(holder);
    return found && found->is_released;
}

bool is_released_behind(tree argument) {
    carrier *found = the_graph().behind(argument);
    return found && found->is_released;
}

bool may_hold_opened_file(tree holder) {
    carrier *found = the_graph().carrier_of(holder);
    return found && found->holds_opened_file;
}
