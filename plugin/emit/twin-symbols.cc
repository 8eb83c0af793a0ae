#include "gcc-compat.h"

#include "emit/twin-symbols.h"
#include "roots.h"

const char *symbol_name(tree function) {
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
}

bool can_have_twin(cgraph_node *function) {
    tree decl = function->decl;
    return TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl) && !DECL_WEAK(decl) && !DECL_COMDAT(decl) &&
           !DECL_ARTIFICIAL(decl) && !MAIN_NAME_P(DECL_NAME(decl)) && gimple_in_ssa_p(function->get_fun()) &&
           tree_versionable_function_p(decl) && !stdarg_p(TREE_TYPE(decl)) && !function->get_fun()->calls_setjmp &&
           !lookup_attribute("target_clones", DECL_ATTRIBUTES(decl));
}

tree own_definition(cgraph_node *function) {
    symtab_node *alias = function->noninterposable_alias();
    return alias ? alias->decl : function->decl;
}

static tree twin_name(tree function, const char *suffix) {
    return get_identifier(ACONCAT((symbol_name(function), suffix, NULL)));
}

void name_as_twin(tree definition, tree function, const char *suffix) {
    symtab_node *node = symtab_node::get(definition);
    symtab->change_decl_assembler_name(definition, twin_name(function, suffix));
    TREE_PUBLIC(definition) = node->externally_visible = true;
    DECL_VISIBILITY(definition) = DECL_VISIBILITY(function);
    node->unique_name = false;
    node->resolution = LDPR_UNKNOWN;
    if (cgraph_node *body = dyn_cast<cgraph_node *>(node))
        body->local = false;
}

tree weak_twin(tree function, const char *suffix, tree_code kind) {
    tree name = twin_name(function, suffix);
    if (symtab_node *known = symtab_node::get_for_asmname(name))
        return known->decl;
    tree twin =
        build_decl(DECL_SOURCE_LOCATION(function), kind, name, kind == VAR_DECL ? char_type_node : TREE_TYPE(function));
    TREE_PUBLIC(twin) = DECL_EXTERNAL(twin) = DECL_ARTIFICIAL(twin) = DECL_IGNORED_P(twin) = TREE_ADDRESSABLE(twin) =
        true;
    if (kind == FUNCTION_DECL)
        TREE_NOTHROW(twin) = TREE_NOTHROW(function);
    SET_DECL_ASSEMBLER_NAME(twin, name);
    declare_weak(twin);
    if (kind == VAR_DECL)
        varpool_node::get_create(twin);
    else
        cgraph_node::get_create(twin);
    return keep(twin);
}
