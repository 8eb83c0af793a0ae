/* What a graph's nodes need in order to run on other ranks. */
#include "gcc-compat.h"

#include "graph/offload.h"
#include "mpi/handles.h"
#include "mpi/mpi.h"
#include "mpi/obstacles.h"
#include "mpi/symbols.h"
#include "mpi/types.h"

/* A node may pass on what it does not use itself, so all of an item must be able to travel. */
static bool plan_remote_node(node_plan *plan) {
    fact_list facts;
    name_symbol(plan->function, &facts, plan->location);
    name_key function = symbol_key(plan->function);
    for (unsigned i = 0; i < plan->ports.length(); i++) {
        const node_port &port = plan->ports[i];
        name_type_needs(port.type, &facts);
        carry_numbers(port.type, port.is_output ? 0 : parameter_key(function, i), &facts);
        if (POINTER_TYPE_P(port.type) && !port.is_output)
            add_fact(&facts,
                     {.key = element_key(port.type),
                      .uses = 0,
                      .library = 0,
                      .source = parameter_key(function, i),
                      .inherited = SPAR_USE_UNBOUNDED | SPAR_USE_MEASURED},
                     plan->location);
    }
    carry_numbers(TREE_TYPE(TREE_TYPE(plan->function)), result_key(function), &facts);
    plan->facts = describe_facts(facts);
    plan->fact_count = facts.facts.length();
    if (plan->options.serial || plan->options.local)
        return true;
    usage used;
    add_to_usage(&used, facts);
    spread_usage(&used);
    inspection look(&used, plan->function, plan->location);
    look.is_strict = true;
    look.is_node = true;
    look.needs_all_members = true;
    for (unsigned i = 0; i < plan->ports.length(); i++) {
        const node_port &port = plan->ports[i];
        look.is_output = port.is_output;
        /* What the node does with an output's parameter is not done to its items. */
        name_key parameter = parameter_key(function, i);
        if (POINTER_TYPE_P(port.type))
            inspect_pointer(&look, port.type, port.decl, port.is_output ? key_with(parameter, "items") : parameter,
                            false);
        else
            inspect_type(&look, port.type, port.decl);
    }
    inspect_globals(&look);
    plan->travels = !look.has_obstacle;
    return plan->travels;
}

static tree describe_port(const node_port &port) {
    return POINTER_TYPE_P(port.type)
               ? describe_lone_slot(describe_pointer(port.type, element_key(port.type), port.name, null_pointer_node))
               : describe_type(port.type);
}

void register_node_offloader() {
    static const node_offloader table = {.plan = plan_remote_node, .describe_port = describe_port};
    remote_nodes = &table;
}
