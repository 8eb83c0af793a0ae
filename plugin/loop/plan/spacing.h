/* Where a member that an iteration loads can lie, in the array of objects that a pointer leads to. */
#ifndef SPAR_LOOP_PLAN_SPACING_H
#define SPAR_LOOP_PLAN_SPACING_H

/* `offset` bytes behind the pointer, give or take any multiple of `stride`. */
struct spacing {
    HOST_WIDE_INT offset, stride;
};

/* The reference goes through one root, which points at objects of that type.  The stride follows from the type alone, so all
   loads of one member agree.  Returns false if the address does not keep to it. */
bool find_spacing(tree reference, tree type, spacing *found);

#endif
