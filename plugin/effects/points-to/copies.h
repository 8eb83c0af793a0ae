/* Statements that copy pointers into memory, with the type that says where those lie. */
#ifndef SPAR_EFFECTS_POINTS_TO_COPIES_H
#define SPAR_EFFECTS_POINTS_TO_COPIES_H

struct typed_copy {
    tree target; /* a memory reference */
    tree source; /* an operand of the same type */
};

/* Knows an assignment, and a memcpy of one struct or pointer in any of the forms that GCC gives it. */
bool find_typed_copy(gimple *statement, typed_copy *result);

bool has_pointers(tree type);

/* What the statement before this one has loaded into the register `value`; or null. */
tree just_loaded(gimple *statement, tree value);

#endif
