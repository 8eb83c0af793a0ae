#include "gcc-compat.h"

#include "effects/summaries/types.h"
#include "summaries/format.h"

bool may_contain_pointers(tree type) {
    type = strip_array_types(type);
    if (POINTER_TYPE_P(type) || !COMPLETE_TYPE_P(type))
        return true;
    if (!RECORD_OR_UNION_TYPE_P(type))
        return false;
    for (tree field : fields_of(type))
        if (may_contain_pointers(TREE_TYPE(field)))
            return true;
    return false;
}

bool points_to_const(tree pointer_type) {
    return POINTER_TYPE_P(pointer_type) && TYPE_READONLY(strip_array_types(TREE_TYPE(pointer_type)));
}

/* C gives no name to `typedef struct {...} point`, and C++ does, so a struct is known by its tag or its first member. */
uint64_t record_key(tree type) {
    tree name = TYPE_IDENTIFIER(type);
    tree first = COMPLETE_TYPE_P(type) ? first_field(type) : NULL_TREE;
    tree declaration = TYPE_NAME(type);
    bool is_named_by_typedef = declaration && TREE_CODE(declaration) == TYPE_DECL && !DECL_ARTIFICIAL(declaration);
    if (name && !is_named_by_typedef && !IDENTIFIER_ANON_P(name))
        return key_of_name(IDENTIFIER_POINTER(name));
    return key_of_name(first ? name_of(first) : "");
}

int type_number(tree type) {
    const int CHOICES = 8000; /* two bytes in the note */
    if (!POINTER_TYPE_P(type))
        return 0;
    tree target = TYPE_MAIN_VARIANT(TREE_TYPE(type));
    return RECORD_OR_UNION_TYPE_P(target) ? UNTYPED + 1 + int(record_key(target) % CHOICES) : int(UNTYPED);
}

static uint64_t type_key(tree type) {
    type = TYPE_MAIN_VARIANT(type);
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
        return mix_key(type_key(TREE_TYPE(type)), '*');
    if (RECORD_OR_UNION_TYPE_P(type))
        return record_key(type);
    if (INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type))
        return mix_key(int_size_in_bytes(type), INTEGRAL_TYPE_P(type));
    return VOID_TYPE_P(type);
}

static uint64_t add_parameters(uint64_t key, tree list) {
    for (; list && !VOID_TYPE_P(TREE_VALUE(list)); list = TREE_CHAIN(list))
        key = mix_key(key, type_key(TREE_VALUE(list)));
    return mix_key(key, 0) << 1;
}

uint64_t signature_of(tree function_type) {
    return add_parameters(mix_key(1, type_key(TREE_TYPE(function_type))), TYPE_ARG_TYPES(function_type));
}

uint64_t method_signature(tree method) {
    tree with_this = TYPE_ARG_TYPES(TREE_TYPE(method));
    return add_parameters(key_of_name(name_of(method)), with_this ? TREE_CHAIN(with_this) : NULL_TREE);
}
