/* C types, as the tables of spar/abi-ranks.h.  Each function that describes returns a pointer to a spar_type. */
#ifndef SPAR_MPI_TYPES_H
#define SPAR_MPI_TYPES_H

#include "effects/portable.h"
#include "mpi/facts.h"

/* What a pointer leads to if it has a length: bytes for void, and for variable-length rows their elements. */
tree counted_element(const_tree pointer_type);

spar_slot_kind kind_of_pointer(const_tree type, bool has_length);

struct slot_description {
    spar_slot_kind kind;
    unsigned flags;
    name_key key;
    const char *name;
    HOST_WIDE_INT offset;
    tree element, count; /* a spar_type and a spar_length; or null pointers */
    HOST_WIDE_INT bound;
};

slot_description describe_pointer(tree type, name_key key, const char *name, tree count);

/* With `members`, a struct's other members count as plain bytes. */
tree describe_type(tree type, const vec<tree> *members = NULL);
tree describe_lone_slot(const slot_description &slot);

struct codec_functions {
    tree pack, unpack, release;
};

/* For tables that no type of the program has.  One is declared first, since its slots may lead to itself. */
void add_slot(vec<tree> *slots, const slot_description &slot);
tree declare_type();
tree define_type(tree variable, HOST_WIDE_INT size, const vec<tree> &slots, name_key key = 0,
                 const codec_functions &codec = {});

/* A null pointer if this file does not know its size. */
tree describe_global(tree variable);

/* Names what packing may read or call: the globals and members in lengths, and codecs. */
void name_lengths(tree count, fact_list *facts);
void name_type_needs(tree type, fact_list *facts);

/* The structs and unions that are not plain, and that a value of this type may lead to. */
void collect_reachable_structs(tree type, vec<tree> *result);

template <typename visitor> void for_each_reachable_struct(tree type, visitor visit) {
    auto_vec<tree> found;
    collect_reachable_structs(type, &found);
    for (tree record : found)
        visit(record);
}

#endif
