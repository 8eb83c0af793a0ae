/* Which types and globals mean the same in another process. */
#ifndef SPAR_EFFECTS_PORTABLE_H
#define SPAR_EFFECTS_PORTABLE_H

/* Whether a copy of the bytes is all that it takes. */
bool is_plain(tree type);

/* An array of one element at the end of a struct is flexible if it has a spar_len. */
bool is_last_of_one(const_tree field);
bool is_flexible_array(tree field);

/* Of a global: thread-local variables, locks, and the pointers of the C library never travel. */
bool is_ranks_own(tree variable);

template <typename visitor> void for_each_field(const_tree record, visitor visit) {
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL)
            visit(field);
}

/* Whether all that an object leads to belongs to it, as a vector's elements do. */
bool is_self_contained(tree type);

#endif
