/* What code needs of the process that runs it, as facts about the keys of enum spar_need. */
#ifndef SPAR_MPI_NEEDS_H
#define SPAR_MPI_NEEDS_H

#include "effects/calls.h"
#include "mpi/facts.h"

void note_needs_of_library_call(const gcall *call, const call_description &description, fact_list *facts,
                                location_t location);

/* For a call of the function with this key, which is a library's unless another file defines it; 0 is any. */
void note_needs_of_unseen_call(name_key callee, fact_list *facts, location_t location);

/* For a global of the C library, of which each rank has its own. */
void note_needs_of_variable(tree variable, fact_list *facts, location_t location);

/* Only the root can set a function's static that is no constant. */
void note_needs_of_first_use(gcall *call, fact_list *facts, location_t location);

void note_needs_of_throw(const gcall *call, fact_list *facts, location_t location);

/* Any C++ library may use the global locale. */
void note_needs_of_cxx_locale(const gcall *call, fact_list *facts, location_t location);

/* Whether the file sets the global locale of C++, or makes an object that takes it. */
bool uses_cxx_locale();

/* Of a member function of the C++ library. */
bool takes_global_locale(tree function);

#endif
