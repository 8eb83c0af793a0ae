/* Finds what cannot travel in a type, and says so at the member. */
#ifndef SPAR_MPI_OBSTACLES_H
#define SPAR_MPI_OBSTACLES_H

#include "mpi/facts.h"

struct inspection {
    usage *used;                    /* by the code that travels */
    tree stage;                     /* for the messages; null to give none */
    location_t location;            /* of its call */
    bool is_strict = false;         /* the memory goes with each item, and comes back with what the code has set */
    bool needs_all_members = false; /* or else those that the code never loads or sets are left out */
    bool is_output = false;         /* the memory is new, and so is sent whole */
    bool is_node = false;           /* of a graph, whose ports take no lengths, and which has no clauses */
    bool has_obstacle = false;
    tree users_decl = NULL_TREE; /* the innermost of the user's variables and members that the inspection is in */
    hash_set<tree> seen[2];      /* by strictness */

    inspection(usage *uses, tree function, location_t call) : used(uses), stage(function), location(call) {}
};

/* `decl` is the member, parameter or variable that messages name. */
void inspect_pointer(inspection *look, tree type, tree decl, name_key key, bool has_length);
void inspect_type(inspection *look, tree type, tree decl, const vec<tree> *members = NULL);

/* Those that the code names. */
void inspect_globals(inspection *look);

/* For a variable that threads could share, and that is used at `place`. */
void refuse_shared(inspection *look, const char *name, const char *how, location_t place);

#endif
