#include "gcc-compat.h"

#include "effects/keys.h"

static const name_key SEED = UINT64_C(0xcbf29ce484222325), PRIME = UINT64_C(0x100000001b3);

/* A hash table keeps 0 and 1 for itself. */
static name_key usable(name_key key) {
    return key < 2 ? SEED : key;
}

name_key key_with(name_key key, const char *text) {
    do
        key = (key ^ static_cast<unsigned char>(*text)) * PRIME;
    while (*text++);
    return usable(key);
}

name_key key_with(name_key key, uint64_t number) {
    for (unsigned shift = 0; shift < 64; shift += CHAR_BIT)
        key = (key ^ (number >> shift & UCHAR_MAX)) * PRIME;
    return usable(key);
}

static const char *assembler_name(tree decl) {
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return name + (*name == '*');
}

/* Files in different folders may have one name, but not the same public definitions. */
name_key file_key() {
    static name_key key;
    if (key)
        return key;
    key = key_with(SEED, lbasename(main_input_filename));
    symtab_node *node;
    FOR_EACH_DEFINED_SYMBOL(node)
    if (TREE_PUBLIC(node->decl) && !DECL_EXTERNAL(node->decl))
        key += key_with(SEED, assembler_name(node->decl));
    return key = usable(key);
}

name_key symbol_key(tree decl) {
    if (TREE_PUBLIC(decl))
        return key_with(SEED, assembler_name(decl));
    if (!lang_GNU_C())
        return key_with(file_key(), assembler_name(decl)); /* which has its scope */
    name_key key = key_with(file_key(), name_of(decl));
    if (!decl_function_context(decl))
        return key;
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(decl));
    return key_with(key_with(key_with(key, name_of(decl_function_context(decl))), place.line), place.column);
}

/* C++ gives a struct without a tag the name of its typedef, and C does not. */
static tree tag_of(const_tree record) {
    tree own = TYPE_STUB_DECL(record);
    bool is_unnamed = own && DECL_NAME(own) && IDENTIFIER_ANON_P(DECL_NAME(own));
    return is_unnamed ? NULL_TREE : TYPE_IDENTIFIER(record);
}

name_key type_key(const_tree type) {
    type = TYPE_MAIN_VARIANT(type);
    name_key key = key_with(SEED, get_tree_code_name(TREE_CODE(type)));
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
        return key_with(key, type_key(TREE_TYPE(type)));
    if (!RECORD_OR_UNION_TYPE_P(type))
        return key_with(key, int_size_in_bytes(type));
    if (tree tag = tag_of(type))
        return key_with(key, IDENTIFIER_POINTER(tag));
    for (tree field : fields_of(type))
        if (TREE_CODE(field) == FIELD_DECL)
            key = key_with(key, name_of(field));
    return key;
}

name_key member_key(const_tree field) {
    return key_with(type_key(DECL_CONTEXT(field)), name_of(field));
}

name_key element_key(const_tree pointer_type) {
    return key_with(type_key(pointer_type), "element");
}

/* Pointers to functions are often cast, but seldom to another number of parameters. */
name_key signature_key(const_tree function_type) {
    return key_with(key_with(SEED, "signature"), type_num_arguments(function_type));
}
