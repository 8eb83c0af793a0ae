#include "gcc-compat.h"

#include "emit/records.h"

/* The link must not merge it by its structure before it has merged the classes among its members by their names. */
tree new_record() {
    tree record = make_node(RECORD_TYPE);
    TYPE_CXX_ODR_P(record) = lang_GNU_CXX();
    return record;
}

tree add_field(tree record, const char *name, tree type) {
    gcc_assert(!COMPLETE_TYPE_P(record));
    if (POINTER_TYPE_P(type) && variably_modified_type_p(type, NULL_TREE))
        type = ptr_type_node;
    if (TREE_CODE(type) != ARRAY_TYPE)
        type = build_qualified_type(type, TYPE_UNQUALIFIED);
    tree field = build_decl(BUILTINS_LOCATION, FIELD_DECL, name && *name ? get_identifier(name) : NULL_TREE, type);
    DECL_CONTEXT(field) = record;
    DECL_CHAIN(field) = TYPE_FIELDS(record); /* finish_builtin_struct wants them reversed */
    return TYPE_FIELDS(record) = field;
}

tree add_field_for(tree record, tree variable) {
    tree field = add_field(record, name_of(variable), TREE_TYPE(variable));
    if (DECL_USER_ALIGN(variable)) {
        SET_DECL_ALIGN(field, DECL_ALIGN(variable));
        DECL_USER_ALIGN(field) = true;
    }
    return field;
}

void finish_record(tree record, const char *name) {
    /* The user's -fpack-struct, #pragma pack and -Wpadded are not about our records. */
    int packing = maximum_field_alignment, warns = warn_padded;
    maximum_field_alignment = warn_padded = 0;
    TYPE_ARTIFICIAL(record) = true;
    finish_builtin_struct(record, name, TYPE_FIELDS(record), NULL_TREE);
    maximum_field_alignment = packing;
    warn_padded = warns;
}

static tree constant_constructor(tree type, vec<constructor_elt, va_gc> *elements) {
    tree value = build_constructor(type, elements);
    TREE_CONSTANT(value) = TREE_STATIC(value) = true;
    return value;
}

tree build_struct_constant(const vec<tree> &values) {
    tree record = new_record();
    vec<constructor_elt, va_gc> *members = NULL;
    for (tree value : values)
        CONSTRUCTOR_APPEND_ELT(members, add_field(record, NULL, TREE_TYPE(value)), value);
    finish_record(record, "spar_constant");
    return constant_constructor(record, members);
}

tree build_struct_constant(std::initializer_list<tree> members) {
    auto_vec<tree> values;
    for (tree member : members)
        values.safe_push(member);
    return build_struct_constant(values);
}

static tree declare_static(const char *name, tree type) {
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, create_tmp_var_name(name), type);
    TREE_STATIC(variable) = TREE_USED(variable) = TREE_ADDRESSABLE(variable) = true;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = true;
    return variable;
}

static tree finish_static(tree variable, tree value) {
    DECL_INITIAL(variable) = value;
    varpool_node::finalize_decl(variable);
    /* Before SSA form is built, nothing else would record what it refers to. */
    if (!varpool_node::get(variable)->analyzed)
        varpool_node::get(variable)->analyze();
    return variable;
}

tree define_constant(const char *name, tree value) {
    tree variable = declare_static(name, TREE_TYPE(value));
    TREE_READONLY(variable) = true;
    return finish_static(variable, value);
}

tree define_variable(const char *name, tree value) {
    return finish_static(declare_static(name, TREE_TYPE(value)), value);
}

tree declare_pointer(const char *name) {
    return declare_static(name, ptr_type_node);
}
void define_pointer(tree variable, tree value) {
    finish_static(variable, value);
}
tree define_null_pointer(const char *name) {
    return finish_static(declare_pointer(name), null_pointer_node);
}

tree word(uint64_t value) {
    return build_int_cst(ptr_type_node, value);
}

tree declare_words(const char *name, size_t count) {
    tree variable = declare_static(name, build_array_type_nelts(ptr_type_node, count));
    TREE_READONLY(variable) = true;
    return variable;
}

void define_words(tree variable, const vec<tree> &words) {
    gcc_assert(compare_tree_int(DECL_SIZE_UNIT(variable), words.length() * POINTER_SIZE_UNITS) == 0);
    vec<constructor_elt, va_gc> *elements = NULL;
    for (unsigned i = 0; i < words.length(); i++)
        CONSTRUCTOR_APPEND_ELT(elements, size_int(i), words[i]);
    finish_static(variable, constant_constructor(TREE_TYPE(variable), elements));
}

tree pointer_to_words(const char *name, const vec<tree> &words) {
    if (words.is_empty())
        return null_pointer_node;
    tree variable = declare_words(name, words.length());
    define_words(variable, words);
    return pointer_to_variable(variable);
}

tree pointer_to_variable(tree variable) {
    TREE_ADDRESSABLE(variable) = true;
    return build_fold_addr_expr_with_type(variable, ptr_type_node);
}

/* A struct of equal structs is laid out as their array, and needs no common type. */
tree pointer_to_structs(const char *name, const vec<tree> &elements) {
    if (elements.is_empty())
        return null_pointer_node;
    return build_fold_addr_expr_with_type(define_constant(name, build_struct_constant(elements)), ptr_type_node);
}

tree pointer_to_string(const char *text) {
    return text ? fold_convert(ptr_type_node, build_string_literal(strlen(text) + 1, text)) : null_pointer_node;
}

tree pointer_to_function(tree function) {
    if (!function)
        return null_pointer_node;
    TREE_ADDRESSABLE(function) = true;
    return build_fold_addr_expr_with_type(function, ptr_type_node);
}
