/* Handles: numbers that mean something in one process only, which are file descriptors and addresses kept in integers.

   Facts say where numbers are copied, where a handle is made or used, and which numbers travel.  From those libspar
   finds a stage that uses a handle of the root's, or that sends one of its own back. */
#ifndef SPAR_MPI_HANDLES_H
#define SPAR_MPI_HANDLES_H

#include "mpi/facts.h"

const unsigned HANDLE_USES = SPAR_USE_DESCRIPTOR | SPAR_USE_ADDRESS | SPAR_USE_NEW_DESCRIPTOR | SPAR_USE_NEW_ADDRESS;

bool may_be_handle(const_tree type);

/* Of the statements of `function`, or else of a part with this `scope`. */
void scan_handles(const vec<gimple *> &statements, tree function, part_scope *scope, fact_list *result);

/* Says that the numbers in a variable travel, and those that it leads to.  `key` may be 0 for an unnamed one. */
void carry_numbers(tree type, name_key key, fact_list *facts);

#endif
