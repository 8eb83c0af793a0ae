#include "gcc-compat.h"

#include "syntax/shapes.h"
#include "options.h"
#include "roots.h"
#include "syntax/expression.h"
#include "syntax/lengths.h"
#include "syntax/stages.h"
#include "syntax/syntax.h"

static const char LENGTH[] = "spar_len";

/* The parameters since the last other declaration, and whether any has a length.  A prototype's are soon gone. */
static vec<tree> recent_parameters;
static bool any_has_length;

static tree look_up_beside(tree name, void *siblings) {
    for (tree sibling = static_cast<tree>(siblings); sibling; sibling = DECL_CHAIN(sibling))
        if (DECL_NAME(sibling) == name)
            return sibling;
    tree decl = look_up_name(name);
    if (decl && VAR_P(decl) && is_global_var(decl)) {
        if (varpool_node *variable = varpool_node::get(decl))
            variable->force_output |= variable->definition;
        return decl;
    }
    return decl && TREE_CODE(decl) == CONST_DECL ? decl : NULL_TREE;
}

/* Null after an error, and if only the syntax is checked. */
static tree parse_length(tree arguments, location_t location, name_lookup *lookup, tree siblings) {
    token_reader reader;
    reader.lookup = lookup;
    reader.scope = siblings;
    reader.known_names = "its siblings, and globals that are declared before it";
    read_string_tokens(&reader, TREE_STRING_POINTER(TREE_VALUE(arguments)), location);
    tree count = parse_integer_expression(&reader);
    expect(&reader, CPP_EOF, "an operator");
    if (TREE_CODE(count) == INTEGER_CST && tree_int_cst_sgn(count) < 0 && first_failure(&reader))
        error_at(location, "%qs cannot be negative, and this one is %E", LENGTH, count);
    return reader.failed || count == error_mark_node ? NULL_TREE : keep(count);
}

static tree length_of(tree decl, tree siblings) {
    tree attribute = lookup_attribute(LENGTH, DECL_ATTRIBUTES(decl));
    return attribute ? parse_length(TREE_VALUE(attribute), DECL_SOURCE_LOCATION(decl), look_up_beside, siblings)
                     : NULL_TREE;
}

static bool check_target(tree decl, tree arguments) {
    location_t location = DECL_SOURCE_LOCATION(decl);
    tree type = TREE_TYPE(decl);
    bool is_member = TREE_CODE(decl) == FIELD_DECL;
    if (!is_member && TREE_CODE(decl) != PARM_DECL && !(VAR_P(decl) && (!current_function_decl || DECL_EXTERNAL(decl))))
        error_at(location,
                 "%qs applies to members, parameters and globals; give it to the parameter that receives %qD, or on a "
                 "marked loop use an %<extent%> clause",
                 LENGTH, decl);
    else if (POINTER_TYPE_P(type) ? FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type))
                                  : !is_member || TREE_CODE(type) != ARRAY_TYPE)
        error_at(location, "%qs counts the elements behind a pointer, and %qD is not a pointer to data", LENGTH, decl);
    else if (!arguments || TREE_CHAIN(arguments) || !is_plain_string(TREE_VALUE(arguments)))
        error_at(location, "%qs takes one string, as in %<spar_len(\"width * height\")%>", LENGTH);
    else
        return true;
    return false;
}

tree handle_length_attribute(tree *node, tree, tree arguments, int, bool *discard) {
    location_t location = DECL_SOURCE_LOCATION(*node);
    *discard = !check_target(*node, arguments);
    if (*discard)
        return NULL_TREE;
    any_has_length |= TREE_CODE(*node) == PARM_DECL;
    if (VAR_P(*node))
        if (tree count = parse_length(arguments, location, look_up_beside, NULL_TREE))
            state_length(*node, count);
    return NULL_TREE;
}

/* This comes at each mention of a type, not only at its definition. */
static void finish_type(void *data, void *) {
    static hash_set<tree> finished;
    tree type = static_cast<tree>(data);
    if (!type || !RECORD_OR_UNION_TYPE_P(type))
        return;
    for (tree field : fields_of(type)) {
        if (!lookup_attribute(LENGTH, DECL_ATTRIBUTES(field)) || finished.contains(field))
            continue;
        finished.add(keep(field));
        if (tree count = length_of(field, TYPE_FIELDS(type)))
            state_length(field, count);
    }
}

static tree first_of_its_list(tree parameter) {
    for (tree earlier : recent_parameters)
        if (chain_member(parameter, earlier))
            return earlier;
    gcc_unreachable();
}

/* The last list is the declaration's own; the others belong to function pointers among its parameters. */
static void finish_parameters(void *data, void *) {
    tree decl = static_cast<tree>(data);
    for (unsigned i = 0; any_has_length && i < recent_parameters.length(); i++) {
        tree parameter = recent_parameters[i], list = first_of_its_list(parameter);
        tree count = length_of(parameter, list);
        if (count && decl && TREE_CODE(decl) == FUNCTION_DECL && chain_member(recent_parameters.last(), list))
            state_parameter_length(decl, list, parameter, count);
    }
    if (decl && TREE_CODE(decl) == FUNCTION_DECL && (options.mpi || is_stage(decl)) && !recent_parameters.is_empty() &&
        !DECL_IN_SYSTEM_HEADER(decl))
        record_signature(decl, first_of_its_list(recent_parameters.last()));
    any_has_length = false;
    recent_parameters.truncate(0);
}

/* The front end declares one in the middle of a parameter list, for the rows of `float (*rows)[width]`. */
static bool is_hidden_typedef(tree decl) {
    return TREE_CODE(decl) == TYPE_DECL && !DECL_NAME(decl);
}

static void finish_declaration(void *data, void *) {
    tree decl = static_cast<tree>(data);
    if (TREE_CODE(decl) == PARM_DECL)
        recent_parameters.safe_push(decl);
    else if (!is_hidden_typedef(decl))
        finish_parameters(decl, NULL);
}

/* In C++ a prototype keeps its parameters. */
void read_parameter_lengths(tree function) {
    tree list = DECL_ARGUMENTS(function);
    for (tree parameter = list; parameter; parameter = DECL_CHAIN(parameter))
        if (tree count = length_of(parameter, list))
            state_parameter_length(function, list, parameter, count);
    if (list && (options.mpi || is_stage(function)) && !DECL_IN_SYSTEM_HEADER(function))
        record_signature(function, list);
}

static void finish_cxx_declaration(void *data, void *) {
    tree decl = static_cast<tree>(data);
    if (decl && TREE_CODE(decl) == FUNCTION_DECL)
        read_parameter_lengths(decl);
}

static void mark_parameters(void *, void *) {
    for (tree parameter : recent_parameters)
        gt_ggc_mx(parameter);
}

void register_length_hooks(const char *plugin) {
    register_callback(plugin, PLUGIN_FINISH_TYPE, finish_type, NULL);
    if (lang_GNU_CXX()) {
        register_callback(plugin, PLUGIN_FINISH_DECL, finish_cxx_declaration, NULL);
        return;
    }
    register_callback(plugin, PLUGIN_FINISH_DECL, finish_declaration, NULL);
    register_callback(plugin, PLUGIN_START_PARSE_FUNCTION, finish_parameters, NULL);
    register_callback(plugin, PLUGIN_GGC_MARKING, mark_parameters, NULL);
}
