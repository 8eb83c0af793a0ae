/* Gives each item a copy of a C++ object that is no variable of its own: a member, or what a reference is bound to.

       while (getline(in, this->line)) {
           view = &this->line; copy = *view; view = &copy;
           out << encode(*view);
       }

   The copy is made after the item's last change to the object.  Only the loop's own operands are led to it, so a callee
   may still reach the original.  The next analysis tells, and the change is then taken back. */
#ifndef SPAR_STREAM_SHAPE_MEMBER_COPIES_H
#define SPAR_STREAM_SHAPE_MEMBER_COPIES_H

#include "stream/shape/steady-places.h"

struct member {
    steady_place place;
    tree type;
    object *holder;
    byte_range bytes;
    bool is_bounded; /* no pointer to it may go past its end */
};

/* Whether the bytes of `thing` are in a member, or in what its containers own. */
bool lies_in(const object *thing, byte_range bytes, const object *holder, byte_range member_bytes);

/* Whether it is a register that points to an object of known size. */
bool points_to_sized(tree operand);

/* Calls `visit` with the place of each operand that may name a member. */
template <typename visitor> void for_each_operand(gimple *statement, visitor visit) {
    if (gimple_clobber_p(statement) || is_marker(statement) ||
        !(is_gimple_assign(statement) || is_gimple_call(statement) || is_a<gcond *>(statement)))
        return;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree *slot = gimple_op_ptr(statement, i);
        if (*slot && !(DECL_P(*slot) && i == 0 && *slot == gimple_get_lhs(statement)))
            visit(slot);
    }
}

/* For the `later` blocks, on the ways into them.  `read` is a use that calls for it. */
void make_member_copy(stream_plan *plan, const member &found, hash_set<basic_block> *later, const vec<edge> &entries,
                      const use &read);

/* Leaves the view on the original. */
void drop_member_copy(member_copy *made);

#endif
