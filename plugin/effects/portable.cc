#include "gcc-compat.h"

#include "effects/portable.h"
#include "effects/calls/std.h"
#include "roots.h"
#include "syntax/codecs.h"
#include "syntax/shapes.h"
#include "cxx/classes.h"

/* In C++, a struct's functions and types are on the same chain. */
static bool is_last(const_tree field) {
    for (tree next = DECL_CHAIN(field); next; next = DECL_CHAIN(next))
        if (TREE_CODE(next) == FIELD_DECL)
            return false;
    return true;
}

bool is_last_of_one(const_tree field) {
    tree type = TREE_TYPE(field);
    return TREE_CODE(type) == ARRAY_TYPE && is_last(field) && TREE_CODE(DECL_CONTEXT(field)) == RECORD_TYPE &&
           int_size_in_bytes(type) == int_size_in_bytes(TREE_TYPE(type));
}

bool is_flexible_array(tree field) {
    tree type = TREE_TYPE(field);
    if (is_last_of_one(field))
        return member_length(field);
    return TREE_CODE(type) == ARRAY_TYPE && is_last(field) && int_size_in_bytes(type) <= 0;
}

bool is_plain(tree type) {
    type = strip_array_types(type);
    if (!RECORD_OR_UNION_TYPE_P(type))
        return !POINTER_TYPE_P(type);
    static hash_map<tree, bool> known;
    if (const bool *answer = known.get(type))
        return *answer;
    bool hides_members = has_lifetime(type) && is_from_std(type) && !strcmp(class_name(type), "variant");
    bool result = !codec_function(type, CODEC_PACK) && !hides_members;
    for_each_field(type,
                   [&](tree field) { result = result && !is_flexible_array(field) && is_plain(TREE_TYPE(field)); });
    known.put(keep(type), result);
    return result;
}

/* A lock means nothing on another rank. */
static bool is_lock(const_tree type) {
    const char *name = TYPE_IDENTIFIER(type) ? IDENTIFIER_POINTER(TYPE_IDENTIFIER(type)) : "";
    for (const char *prefix :
         {"pthread_", "sem_t", "mtx_t", "cnd_t", "once_flag", "mutex", "recursive_mutex", "shared_mutex"})
        if (!strncmp(name, prefix, strlen(prefix)))
            return true;
    return false;
}

/* The standard library's containers are constant through and through; its pointers and views are not. */
static bool is_constant_container(tree type) {
    tree decl = RECORD_OR_UNION_TYPE_P(type) ? TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    if (!decl || !DECL_IN_SYSTEM_HEADER(decl) || !TYPE_READONLY(type) || is_plain(type))
        return false;
    for (const char *word : {"_ptr", "span", "view", "function"})
        if (strstr(name_of(decl), word))
            return false;
    return true;
}

/* Each rank makes for itself the C++ constants that code initializes, and the guards that see to it. */
static bool is_constructed_on_each_rank(tree variable) {
    if (!lang_GNU_CXX() || TREE_READONLY(variable))
        return false;
    tree type = strip_array_types(TREE_TYPE(variable));
    bool is_lazy_constant = decl_function_context(variable) && TYPE_READONLY(type) && is_plain(type);
    return DECL_ARTIFICIAL(variable) || is_lazy_constant || is_constant_container(type);
}

bool is_ranks_own(tree variable) {
    if (DECL_THREAD_LOCAL_P(variable) || DECL_HARD_REGISTER(variable) || DECL_HAS_VALUE_EXPR_P(variable))
        return true;
    if (is_lock(strip_array_types(TREE_TYPE(variable))) || is_constructed_on_each_rank(variable))
        return true;
    return DECL_EXTERNAL(variable) && DECL_IN_SYSTEM_HEADER(variable) && !is_plain(TREE_TYPE(variable));
}

static bool is_self_contained(tree type, hash_set<tree> *seen) {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (is_plain(type) || seen->add(type))
        return !RECORD_OR_UNION_TYPE_P(type) || COMPLETE_TYPE_P(type);
    bool is_contained = RECORD_OR_UNION_TYPE_P(type);
    if (is_contained && std_class_of(type) == STD_OWNER) {
        for (int i = 0; tree argument = template_argument(type, i); i++)
            is_contained &= !TYPE_P(argument) || is_self_contained(argument, seen);
        return is_contained;
    }
    for (tree field : fields_of(type))
        is_contained &= is_self_contained(TREE_TYPE(field), seen);
    return is_contained;
}

bool is_self_contained(tree type) {
    hash_set<tree> seen;
    return is_self_contained(type, &seen);
}
