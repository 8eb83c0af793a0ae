/* The numbers that a variable is made of. */
#ifndef SPAR_CXX_NUMBERS_H
#define SPAR_CXX_NUMBERS_H

/* The type without its arrays and qualifiers.  A std::complex of reals counts as the complex number of C that it holds. */
tree scalar_type_of(tree type);

#endif
