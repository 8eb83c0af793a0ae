/* Reads the head of a C++ loop over a pointer or an iterator, in the front end's trees. */
#ifndef SPAR_SYNTAX_ITERATORS_H
#define SPAR_SYNTAX_ITERATORS_H

/* The call that an expression makes in the end, if it is one of an operator with such a name. */
tree operator_call(tree expression, const char *names);

/* What such a call takes by reference. */
tree operand_of(tree call, int index);

/* The variable that the increment moves, unless it is an integer; or null.  *STEP is by how many elements, or 0 if that is
   no constant. */
tree stepped_iterator(tree increment, HOST_WIDE_INT *step = NULL);

/* The pointer or the integer that is all of an iterator's state. */
struct iterator_state {
    tree place;        /* null if there is no such thing */
    bool is_backwards; /* it goes down as the iterator goes on */
};

iterator_state state_of(tree iterator);

/* The state of `end` in `iterator != end`, or in `iterator < end` (`>` for a negative step); or null. */
tree end_state(tree test, tree iterator, HOST_WIDE_INT step);

/* What the source calls the elements: the iterator, or what a range-based loop goes over. */
const char *name_of_range(tree iterator);

#endif
