#include "gcc-compat.h"

#include "effects/keys.h"
#include "effects/points-to/pointers.h"
#include "effects/portable.h"
#include "graph/offload.h"
#include "cxx/classes.h"

const node_offloader *remote_nodes;

static const char RESULT_PORT[] = "result";

bool is_item_type(const_tree type) {
    return COMPLETE_TYPE_P(type) && !FUNC_OR_METHOD_TYPE_P(type) && int_size_in_bytes(type) > 0 &&
           !variably_modified_type_p(const_cast<tree>(type), NULL_TREE);
}

/* SPAR_OUT(T) is `T *(**)(struct spar_output *)`.  Returns T, or null for any other type. */
static tree emitted_type(tree type) {
    for (int level = 0; level < 2; level++)
        type = type && POINTER_TYPE_P(type) ? TREE_TYPE(type) : NULL_TREE;
    tree taken = type && TREE_CODE(type) == FUNCTION_TYPE ? type_argument_type(type, 1) : NULL_TREE;
    tree tag = taken && POINTER_TYPE_P(taken) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(taken))) : NULL_TREE;
    return tag && id_equal(tag, "spar_output") && POINTER_TYPE_P(TREE_TYPE(type)) ? TREE_TYPE(TREE_TYPE(type))
                                                                                  : NULL_TREE;
}

static bool refuse(const node_plan *plan, const char *cause) {
    auto_diagnostic_group group;
    error_at(plan->location, "%qD cannot be a node: %s", plan->function, cause);
    inform(DECL_SOURCE_LOCATION(plan->function), "it is declared here");
    return false;
}

static bool list_ports(node_plan *plan) {
    tree function = plan->function, type = TREE_TYPE(function), result = TREE_TYPE(type);
    if (!is_stage(function))
        return refuse(plan, "it is no stage; declare it with SPAR_STAGE");
    if (!prototype_p(type) || stdarg_p(type))
        return refuse(plan, "its ports are not known; declare each parameter");
    for (int i = 0; i < type_num_arguments(type); i++) {
        tree decl =
            DECL_ARGUMENTS(function) ? chain_index(i, DECL_ARGUMENTS(function)) : parameter_of(function, i).decl;
        if (!decl || !DECL_NAME(decl))
            return refuse(plan, "a port takes its parameter's name; name each parameter");
        if (!VOID_TYPE_P(result) && id_equal(DECL_NAME(decl), RESULT_PORT))
            return refuse(plan, "its result is the port 'result'; give the parameter another name");
        tree given = type_argument_type(type, i + 1), emitted = emitted_type(given);
        plan->ports.safe_push({.decl = decl,
                               .name = name_of(decl),
                               .type = emitted ? emitted : given,
                               .is_output = emitted != NULL_TREE});
    }
    if (!VOID_TYPE_P(result))
        plan->ports.safe_push({.decl = function, .name = RESULT_PORT, .type = result, .is_output = true});
    if (plan->ports.length() > SPAR_MOST_PORTS)
        return refuse(plan, "it is past the limit of 64 ports; join some in a struct");
    for (const node_port &port : plan->ports)
        if (!is_item_type(port.type) || TREE_CODE(port.type) == ARRAY_TYPE)
            return refuse(plan, ACONCAT(("the items of '", port.name,
                                         "' are arrays, or have no constant size; put them in a struct", NULL)));
    for (const node_port &port : plan->ports)
        if (has_lifetime(port.type) || TREE_CODE(port.type) == REFERENCE_TYPE)
            return refuse(plan, ACONCAT(("the items of '", port.name,
                                         "' cannot be copied as bytes; pass a pointer from 'new'", NULL)));
    return true;
}

/* Returns a state with no key for what is the item's, the thread's, or safe to share. */
static spar_state state_behind(const effect &access) {
    const object *root = root_of(access.base);
    bool is_written = access.kind != ACCESS_READ;
    if (root->kind == OBJECT_LIBRARY && root != library_object("stderr") && !root->parent)
        return {.key = key_with(1, IDENTIFIER_POINTER(root->decl)),
                .name = IDENTIFIER_POINTER(root->decl),
                .is_written = is_written};
    if (root->kind != OBJECT_VARIABLE || !VAR_P(root->decl) || !is_global_var(root->decl) || is_ranks_own(root->decl) ||
        TYPE_ATOMIC(strip_array_types(TREE_TYPE(root->decl))))
        return {};
    return {.key = symbol_key(root->decl), .name = name_of(root->decl), .is_written = is_written};
}

static bool list_states(node_plan *plan) {
    const summary *known = summary_of(plan->function);
    for (unsigned i = 0; known && i < known->visible.accesses.length(); i++) {
        const effect &access = known->visible.accesses[i];
        spar_state used = state_behind(access), *same = plan->states.begin();
        if (!used.key)
            continue;
        if (used.is_written && !plan->options.serial) {
            auto_diagnostic_group group;
            error_at(access.location,
                     "%qD is a replicated node, and its firings would race on %qs; make the stage %<serial%>, or send "
                     "the value on an output port",
                     plan->function, used.name);
            inform(plan->location, "it becomes a node here");
            return false;
        }
        while (same != plan->states.end() && same->key != used.key)
            same++;
        if (same == plan->states.end())
            plan->states.safe_push(used);
        else
            same->is_written |= used.is_written;
    }
    return true;
}

bool plan_node(node_plan *plan) {
    plan->options = options_of_stage(plan->function);
    if (!list_ports(plan) || !list_states(plan))
        return false;
    return !remote_nodes || remote_nodes->plan(plan);
}
