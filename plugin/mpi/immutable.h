/* `const` is shallow.  These find what else cannot change once it has been made. */
#ifndef SPAR_MPI_IMMUTABLE_H
#define SPAR_MPI_IMMUTABLE_H

/* Whether nothing can change in a const object of this type, nor in what it leads to.  `hidden` are the types that may stand
   behind its base classes, or in a std::function or a std::any. */
bool is_immutable(tree type, const vec<tree> &hidden);

/* Whether a global that is not const keeps its first value all the same. */
bool is_never_assigned(tree variable);

#endif
