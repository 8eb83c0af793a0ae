/* GCC frees a declaration once it has merged it with an earlier one, so functions are known by name until the end. */
#include "gcc-compat.h"

#include "roots.h"
#include "syntax/syntax.h"
#include "syntax/tokens.h"
#include "syntax/variants.h"

extern "C" {
#include "assumptions/assumptions.h"
}

namespace {

struct named_function {
    tree decl;
    bool is_defined, is_variant;
};

} // namespace

static vec<declared_variant> variants;
static hash_map<tree, named_function> functions;

const vec<declared_variant> &declared_variants() {
    return variants;
}
tree function_called(tree name) {
    return functions.get(name)->decl;
}
bool is_defined_here(tree name) {
    return functions.get(name)->is_defined;
}

static void note_function(tree decl) {
    bool is_named = decl && TREE_CODE(decl) == FUNCTION_DECL && DECL_NAME(decl) && !decl_function_context(decl);
    named_function *known = is_named ? functions.get(DECL_NAME(decl)) : NULL;
    if (!known)
        return;
    known->decl = keep(decl);
    known->is_defined |= DECL_INITIAL(decl) && !DECL_EXTERNAL(decl);
    if (!known->is_variant)
        return;
    TREE_USED(decl) = DECL_PRESERVE_P(decl) = true;
    if (cgraph_node *node = cgraph_node::get(decl))
        node->force_output |= node->definition;
}

static bool check_signature(tree variant, tree fallback) {
    location_t location = DECL_SOURCE_LOCATION(variant);
    auto_diagnostic_group group;
    if (DECL_NAME(variant) == DECL_NAME(fallback))
        error_at(location, "%qD cannot be its own variant; name the fallback in %<spar_variant%>", variant);
    else if (!lang_hooks.types_compatible_p(TREE_TYPE(variant), TREE_TYPE(fallback)))
        error_at(location, "the variant %qD has the type %qT, but must have that of its fallback %qD, %qT", variant,
                 TREE_TYPE(variant), fallback, TREE_TYPE(fallback));
    else if (stdarg_p(TREE_TYPE(fallback)))
        error_at(location, "%qD cannot pass a variable number of arguments on to its variant %qD; use a %<va_list%>",
                 fallback, variant);
    else
        return true;
    inform(DECL_SOURCE_LOCATION(fallback), "%qD is declared here", fallback);
    return false;
}

static bool check_variant(tree variant, tree fallback, tree text) {
    static assumptions parsed;
    complaint problem;
    location_t location = DECL_SOURCE_LOCATION(variant);
    if (TREE_CODE(variant) != FUNCTION_DECL)
        error_at(location, "%<spar_variant%> applies to functions, and %qD is not one", variant);
    else if (!fallback || TREE_CODE(fallback) != FUNCTION_DECL || !text || !is_plain_string(text))
        error_at(location, "%<spar_variant%> takes a function and one string, as in %qs",
                 "spar_variant(dot, \"cpu_simd>=avx2\")");
    else if (current_function_decl)
        error_at(location, "declare the variant %qD outside any function", variant);
    else if (!parse_assumptions(TREE_STRING_POINTER(text), &parsed, &problem))
        error_at(location, "in the variant %qD: %s", variant, problem.text);
    else
        return check_signature(variant, fallback);
    return false;
}

static bool is_repeat(const declared_variant &added) {
    for (const declared_variant &known : variants)
        if (known.name == added.name && known.fallback_name == added.fallback_name &&
            !strcmp(TREE_STRING_POINTER(known.assumptions), TREE_STRING_POINTER(added.assumptions)))
            return true;
    return false;
}

tree handle_variant_attribute(tree *node, tree, tree arguments, int, bool *discard) {
    *discard = true;

    bool has_two = list_length(arguments) == 2;
    tree fallback = has_two ? TREE_VALUE(arguments) : NULL_TREE,
         text = has_two ? TREE_VALUE(TREE_CHAIN(arguments)) : NULL_TREE;
    if (fallback && TREE_CODE(fallback) == IDENTIFIER_NODE)
        fallback = look_up_name(fallback);
    if (fallback == error_mark_node || !check_variant(*node, fallback, text))
        return NULL_TREE;
    declared_variant added = {.name = keep(DECL_NAME(*node)),
                              .fallback_name = keep(DECL_NAME(fallback)),
                              .assumptions = keep(text),
                              .location = DECL_SOURCE_LOCATION(*node)};
    if (!is_repeat(added))
        variants.safe_push(added);
    functions.get_or_insert(added.name).is_variant = true;
    functions.get_or_insert(added.fallback_name);
    note_function(fallback);
    return NULL_TREE;
}

static void finish_declaration(void *decl, void *) {
    note_function(static_cast<tree>(decl));
}

void register_variant_hooks(const char *plugin) {
    register_callback(plugin, PLUGIN_FINISH_DECL, finish_declaration, NULL);
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, finish_declaration, NULL);
}
