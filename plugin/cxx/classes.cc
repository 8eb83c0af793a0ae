#include "gcc-compat.h"

#include "cxx/classes.h"
#include "roots.h"

bool is_from_std(const_tree node) {
    const_tree decl = TYPE_P(node) ? TYPE_STUB_DECL(TYPE_MAIN_VARIANT(node)) : node, outermost = NULL_TREE;
    if (!decl || !DECL_IN_SYSTEM_HEADER(decl))
        return false;
    for (; node && TREE_CODE(node) != TRANSLATION_UNIT_DECL; node = get_containing_scope(node))
        if (TREE_CODE(node) == NAMESPACE_DECL && DECL_NAME(node) && !id_equal(DECL_NAME(node), "::"))
            outermost = node;
    return outermost && is_one_of(name_of(outermost), "std __gnu_cxx");
}

const char *class_name(const_tree type) {
    tree name = RECORD_OR_UNION_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    return name ? IDENTIFIER_POINTER(name) : "";
}

tree class_of(const_tree function) {
    tree scope = DECL_CONTEXT(function);
    return scope && RECORD_OR_UNION_TYPE_P(scope) ? scope : NULL_TREE;
}

tree template_argument(tree type, int index) {
    tree arguments = lang_hooks.get_innermost_generic_args(TYPE_MAIN_VARIANT(type));
    return arguments && index < TREE_VEC_LENGTH(arguments) ? TREE_VEC_ELT(arguments, index) : NULL_TREE;
}

bool derives_from_std(tree type, const char *name) {
    tree each, bases = TREE_CODE(type) == RECORD_TYPE ? TYPE_BINFO(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    for (unsigned i = 0; bases && BINFO_BASE_ITERATE(bases, i, each); i++)
        if (derives_from_std(BINFO_TYPE(each), name))
            return true;
    return bases && is_from_std(type) && !strcmp(class_name(type), name);
}

bool is_one_of(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

namespace {

struct special_members {
    tree functions[SPECIAL_MEMBERS] = {};
};

} // namespace

static hash_map<tree, special_members> prepared;

/* A template's member that the program does not use need not compile, so no more are asked for than can serve. */
void prepare_special_members(tree type, special_member constructor, vec<tree> *functions) {
    type = keep(TYPE_MAIN_VARIANT(type));
    for (special_member which : {constructor, DESTRUCTOR}) {
        tree function = special_member_of(type, which);
        if (!function)
            function = keep(find_special_member(type, which));
        if (!function)
            return;
        prepared.get_or_insert(type).functions[which] = function;
        if (function != void_node)
            functions->safe_push(function);
    }
}

tree special_member_of(tree type, special_member which) {
    const special_members *known = prepared.get(TYPE_MAIN_VARIANT(type));
    return known ? known->functions[which] : NULL_TREE;
}

tree pointer_in_iterator(tree iterator) {
    tree type = TREE_TYPE(iterator);
    if (TREE_CODE(type) == POINTER_TYPE)
        return iterator;
    if (strcmp(class_name(type), "__normal_iterator") || !is_from_std(type))
        return NULL_TREE;
    tree field = first_field(type);
    return POINTER_TYPE_P(TREE_TYPE(field)) ? build3(COMPONENT_REF, TREE_TYPE(field), iterator, field, NULL_TREE)
                                            : NULL_TREE;
}
