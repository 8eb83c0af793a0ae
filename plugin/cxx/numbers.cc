#include "gcc-compat.h"

#include "cxx/classes.h"
#include "cxx/numbers.h"

tree scalar_type_of(tree type) {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    tree field = !strcmp(class_name(type), "complex") && is_from_std(type) ? first_field(type) : NULL_TREE;
    return field && TREE_CODE(TREE_TYPE(field)) == COMPLEX_TYPE ? TYPE_MAIN_VARIANT(TREE_TYPE(field)) : type;
}
