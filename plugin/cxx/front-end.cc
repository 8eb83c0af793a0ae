/* cp-tree.h must come before the headers that gcc-compat.h has, so this file does without that. */
#define INCLUDE_MEMORY
#include <memory>

#include "gcc-plugin.h"

#include "tree.h"
#include "cp/cp-tree.h"
#include "langhooks.h"

#include "cxx/front-end.h"

/* The plugin also loads in compilers that have none of these. */
#define WEAK __attribute__((weak))
extern tree lookup_member(tree, tree, int, bool, tsubst_flags_t, access_failure_info *) WEAK;
extern decltype(get_copy_ctor) get_copy_ctor WEAK;
extern decltype(cp_unevaluated_operand) cp_unevaluated_operand WEAK;
extern decltype(classtype_has_depr_implicit_copy) classtype_has_depr_implicit_copy WEAK;
extern decltype(locate_ctor) locate_ctor WEAK;
extern tree get_class_binding_direct(tree, tree, bool) WEAK;
extern decltype(copy_fn_p) copy_fn_p WEAK;
extern decltype(user_provided_p) user_provided_p WEAK;
extern decltype(get_dtor) get_dtor WEAK;
extern decltype(retrofit_lang_decl) retrofit_lang_decl WEAK;
extern decltype(lambda_function) lambda_function WEAK;
extern tree break_out_target_exprs(tree, bool) WEAK;
extern decltype(get_template_info) get_template_info WEAK;
extern decltype(retrieve_constexpr_fundef) retrieve_constexpr_fundef WEAK;
extern decltype(maybe_save_constexpr_fundef) maybe_save_constexpr_fundef WEAK;
extern void keep_next_level(bool) WEAK;
extern decltype(scope_chain) scope_chain WEAK;
extern tree cp_fully_fold(tree) WEAK;
extern void clear_fold_cache() WEAK;
extern decltype(cp_global_trees) cp_global_trees WEAK;
extern bool mark_used(tree, tsubst_flags_t) WEAK;
extern tree lookup_qualified_name(tree, tree, LOOK_want, bool) WEAK;
extern tree lookup_name(tree, LOOK_where, LOOK_want) WEAK;

static tree first_declaration(tree found) {
    if (!found || found == error_mark_node)
        return NULL_TREE;
    if (BASELINK_P(found))
        found = BASELINK_FUNCTIONS(found);
    while (TREE_CODE(found) == OVERLOAD)
        found = OVL_FUNCTION(found);
    if (DECL_FUNCTION_TEMPLATE_P(found))
        found = DECL_TEMPLATE_RESULT(found);
    return DECL_P(found) ? found : NULL_TREE;
}

tree look_up_in(tree scope, tree name) {
    if (TREE_CODE(scope) == TYPE_DECL)
        scope = TREE_TYPE(scope);
    if (CLASS_TYPE_P(scope))
        return first_declaration(lookup_member(scope, name, 0, false, tf_none));
    bool is_scope = TREE_CODE(scope) == NAMESPACE_DECL || TREE_CODE(scope) == ENUMERAL_TYPE;
    return is_scope ? first_declaration(lookup_qualified_name(scope, name, LOOK_want::NORMAL, false)) : NULL_TREE;
}

tree look_up_here(tree name) {
    return first_declaration(lookup_name(name, LOOK_where::ALL, LOOK_want::NORMAL));
}

tree instantiated_name(tree decl, tree function) {
    if (!DECL_TEMPLATE_PARM_P(decl) || (TREE_CODE(decl) != CONST_DECL && TREE_CODE(decl) != TYPE_DECL))
        return decl;
    tree index = TREE_CODE(decl) == CONST_DECL ? DECL_INITIAL(decl) : TEMPLATE_TYPE_PARM_INDEX(TREE_TYPE(decl));
    for (tree outer; LAMBDA_FUNCTION_P(function) && (outer = decl_function_context(function));)
        function = outer;
    tree info = get_template_info(function), arguments = info ? TI_ARGS(info) : NULL_TREE;
    if (!arguments || TMPL_ARGS_DEPTH(arguments) < TEMPLATE_PARM_LEVEL(index))
        return NULL_TREE;
    tree value = TMPL_ARG(arguments, TEMPLATE_PARM_LEVEL(index), TEMPLATE_PARM_IDX(index));
    if (TYPE_P(value))
        return build_decl(DECL_SOURCE_LOCATION(decl), TYPE_DECL, DECL_NAME(decl), value);
    if (TREE_CODE(value) != INTEGER_CST)
        return NULL_TREE;
    tree constant = build_decl(DECL_SOURCE_LOCATION(decl), CONST_DECL, DECL_NAME(decl), TREE_TYPE(value));
    DECL_INITIAL(constant) = value;
    return constant;
}

tree call_operator_of(tree type) {
    return LAMBDA_TYPE_P(type) ? lambda_function(type) : NULL_TREE;
}

tree declare_function(const char *symbol, tree type) {
    tree function = build_fn_decl(symbol, type);
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    if (lang_GNU_CXX())
        retrofit_lang_decl(function);
    return function;
}

void demand_definition(tree function) {
    mark_used(function, tf_none);
}

tree folded_expression(tree expression) {
    return cp_fully_fold(expression);
}

/* Newer versions of GCC would take their copy only after the plugin has had the function. */
void save_for_constant_evaluation(tree function) {
    if (!retrieve_constexpr_fundef(function))
        maybe_save_constexpr_fundef(function);
    cp_function_chain->invalid_constexpr = true; /* which only stops a second copy */
}

void forget_folded_expressions() {
    clear_fold_cache();
}

tree with_new_temporaries(tree expression) {
    return break_out_target_exprs(expression);
}

bool is_cloned_later(tree function) {
    return (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function)) && !DECL_ABSTRACT_ORIGIN(function);
}

static bool has_own_copy_constructor(tree type) {
    for (ovl_iterator each(CLASSTYPE_CONSTRUCTORS(type)); each; ++each)
        if (TREE_CODE(*each) == FUNCTION_DECL && user_provided_p(*each) && copy_fn_p(*each))
            return true;
    return false;
}

/* Without marking it as used, which would instantiate it. */
static bool declares_copy_constructor(tree type) {
    cp_unevaluated_operand++;
    tree constructor = get_copy_ctor(type, tf_none);
    cp_unevaluated_operand--;
    return constructor && constructor != error_mark_node;
}

static bool can_be_copied(tree type, bool is_plain, hash_set<tree> *seen);

static bool can_arguments_be_copied(tree arguments, bool is_plain, hash_set<tree> *seen) {
    for (int i = 0; arguments && i < TREE_VEC_LENGTH(arguments); i++) {
        tree argument = TREE_VEC_ELT(arguments, i);
        if (ARGUMENT_PACK_P(argument) ? !can_arguments_be_copied(ARGUMENT_PACK_ARGS(argument), is_plain, seen)
                                      : TYPE_P(argument) && !can_be_copied(argument, is_plain, seen))
            return false;
    }
    return true;
}

/* A container declares a copy constructor whatever its elements are, and to instantiate it may then be an error.  What
   `is_plain` has no copy constructor, assignment or destructor of the program's own. */
static bool can_be_copied(tree type, bool is_plain, hash_set<tree> *seen) {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (!CLASS_TYPE_P(type) || seen->add(type))
        return true;
    if (!COMPLETE_TYPE_P(type))
        return false;
    bool is_from_library = DECL_IN_SYSTEM_HEADER(TYPE_MAIN_DECL(type));
    if (is_plain && !is_from_library && (has_own_copy_constructor(type) || classtype_has_depr_implicit_copy(type)))
        return false;
    if (!TYPE_HAS_COMPLEX_COPY_CTOR(type) && !TREE_ADDRESSABLE(type))
        return true;
    if ((is_from_library || has_own_copy_constructor(type)) &&
        !can_arguments_be_copied(lang_hooks.get_innermost_generic_args(type), is_plain, seen))
        return false;
    tree base;
    for (int i = 0; !is_from_library && BINFO_BASE_ITERATE(TYPE_BINFO(type), i, base); i++)
        if (!can_be_copied(BINFO_TYPE(base), is_plain, seen))
            return false;
    for (tree field = TYPE_FIELDS(type); field && !is_from_library; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && !DECL_ARTIFICIAL(field) &&
            !can_be_copied(TREE_TYPE(field), is_plain, seen))
            return false;
    return declares_copy_constructor(type);
}

bool is_copied_by_members(tree type) {
    hash_set<tree> seen;
    return can_be_copied(type, true, &seen);
}

tree find_special_member(tree type, special_member which) {
    hash_set<tree> seen;
    type = TYPE_MAIN_VARIANT(type);
    if (!CLASS_TYPE_P(type) || (which == COPY_CONSTRUCTOR && !can_be_copied(type, false, &seen)))
        return NULL_TREE;
    tree found = which == DESTRUCTOR         ? get_dtor(type, tf_none)
                 : which == COPY_CONSTRUCTOR ? get_copy_ctor(type, tf_none)
                                             : locate_ctor(type);
    if (!found || TREE_CODE(found) != FUNCTION_DECL ||
        type_num_arguments(TREE_TYPE(found)) != (which == COPY_CONSTRUCTOR ? 2 : 1))
        return NULL_TREE;
    bool is_trivial = which == DESTRUCTOR         ? TYPE_HAS_TRIVIAL_DESTRUCTOR(type)
                      : which == COPY_CONSTRUCTOR ? !TYPE_HAS_COMPLEX_COPY_CTOR(type)
                                                  : TYPE_HAS_TRIVIAL_DFLT(type);
    if (is_trivial)
        return void_node;
    demand_definition(found);
    return found;
}

void keep_next_block() {
    keep_next_level(true);
}

tree kept_in_instantiations(tree block) {
    tree statement =
        build4_loc(EXPR_LOCATION(block), IF_STMT, void_type_node, boolean_true_node, block, NULL_TREE, NULL_TREE);
    TREE_SIDE_EFFECTS(statement) = true;
    STMT_IS_FULL_EXPR_P(statement) = true;
    return statement;
}

bool is_declared_noexcept(tree function) {
    tree specification = TYPE_RAISES_EXCEPTIONS(TREE_TYPE(function));
    return specification && !TREE_VALUE(specification) && TREE_PURPOSE(specification) != boolean_false_node;
}

bool is_parsing_template() {
    return processing_template_decl;
}

bool is_template_pattern(tree function) {
    tree info = get_template_info(function);
    return info && TREE_CODE(TI_TEMPLATE(info)) == TEMPLATE_DECL && DECL_TEMPLATE_RESULT(TI_TEMPLATE(info)) == function;
}
