/* Writes the code that makes an item's copies.  copying.cc decides which those are. */
#ifndef SPAR_STREAM_SHAPE_COPY_CODE_H
#define SPAR_STREAM_SHAPE_COPY_CODE_H

#include "effects/calls/std.h"
#include "stream/shape/refills.h"

/* A pointer that is to lead to a copy: in a register, or at `offset` in what holds it. */
struct slot {
    HOST_WIDE_INT offset = 0;
    tree type = NULL_TREE;
    tree bytes = NULL_TREE; /* null: libspar finds the enclosing object */
    unsigned flags = 0;     /* spar_copy_flag */
    const char *name = "";
    bool holds_pointers = false;
    unsigned guess = 0;   /* its number */
    unsigned guesses = 0; /* a mask of those that call for its copy; 0 if that is certain */
    bool is_of_result = false;
    auto_delete_vec<slot> members;
};

/* A variable that the later parts know by another. */
struct root {
    tree original, copy = NULL_TREE;
    slot top;
};

/* The member of `holder` that lies at `offset`, down to a pointer; or null. */
tree member_at(tree holder, HOST_WIDE_INT offset);

/* Calls `visit` with the offset and the type of each of the library's owners in the type. */
template <typename visitor> void for_each_owner(tree type, HOST_WIDE_INT offset, const visitor &visit) {
    if (IN_RANGE(std_class_of(type), STD_OWNER, STD_SHARER))
        return visit(offset, type);
    for (tree field : fields_of(TREE_CODE(type) == RECORD_TYPE ? type : void_type_node))
        if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(field)))
            for_each_owner(TREE_TYPE(field), offset + int_byte_position(field), visit);
}

/* On an edge by which an item leaves the source. */
void emit_copies(stream_plan *plan, const vec<root *> &roots, edge cut);

/* Whether libspar must look up a block's bounds, for this pointer or one behind it. */
bool needs_blocks(const slot &pointer);

#endif
