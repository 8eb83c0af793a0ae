#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/portable.h"
#include "mpi/constant-parts.h"
#include "mpi/types.h"
#include "spar/abi-cxx-ranks.h"

namespace {

struct part_walk {
    fact_list *facts;
    hash_set<tree> seen;
};

} // namespace

static void add_key(part_walk *walk, name_key key) {
    add_uses(walk->facts, key, SPAR_USE_NEEDED, UNKNOWN_LOCATION);
}

static void add_parts(part_walk *walk, tree type);

static void add_argument(part_walk *walk, tree argument) {
    if (TREE_CODE(argument) == TYPE_ARGUMENT_PACK) {
        for (int i = 0; i < TREE_VEC_LENGTH(TREE_TYPE(argument)); i++)
            add_argument(walk, TREE_VEC_ELT(TREE_TYPE(argument), i));
    } else if (TYPE_P(argument)) {
        add_parts(walk, argument);
    }
}

/* A class of the library hands out only its template's arguments, and a regular expression not even those. */
static void add_library_parts(part_walk *walk, tree type) {
    if (!strcmp(class_name(type), "any"))
        add_key(walk, SPAR_CONSTANT_HOLDS_ANY);
    if (!strcmp(class_name(type), "basic_regex"))
        return;
    for (int i = 0; tree argument = template_argument(type, i); i++)
        add_argument(walk, argument);
}

static void add_parts(part_walk *walk, tree type) {
    type = TYPE_MAIN_VARIANT(type);
    if (walk->seen.add(type))
        return;
    bool is_class = RECORD_OR_UNION_TYPE_P(type);
    if (int_size_in_bytes(type) > 0 && !(is_class && is_empty_type(type)))
        add_key(walk, SPAR_CONSTANT_HOLDS + (is_plain(type) ? name_key(int_size_in_bytes(type)) : type_key(type)));
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE || FUNC_OR_METHOD_TYPE_P(type))
        add_parts(walk, TREE_TYPE(type));
    else if (is_class && is_from_std(type))
        add_library_parts(walk, type);
    else if (is_class && TYPE_BINFO(type) && BINFO_VTABLE(TYPE_BINFO(type)))
        add_key(walk, SPAR_CONSTANT_HOLDS_ANY); /* a derived class may */
    else if (is_class)
        for_each_field(type, [&](tree field) { add_parts(walk, TREE_TYPE(field)); });
}

void note_parts_of_constant(tree variable, fact_list *facts) {
    part_walk walk;
    walk.facts = facts;
    add_parts(&walk, TREE_TYPE(variable));
}
