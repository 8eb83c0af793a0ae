/* The table of a file's functions and globals, which every file has under mpi. */
#ifndef SPAR_MPI_SYMBOLS_H
#define SPAR_MPI_SYMBOLS_H

#include "effects/portable.h"
#include "mpi/facts.h"

struct symbol {
    name_key key;
    tree decl;                /* null for a signature, or another group of facts */
    bool is_sent = false;     /* a global whose value travels */
    bool is_placed = false;   /* the table has its address and size all the same */
    tree guarded = NULL_TREE; /* the static whose guard it is */
    fact_list facts;
};

/* Call before anything is lowered, and after everything is. */
void survey_symbols();
void emit_symbols();

const symbol *find_symbol(name_key key);

/* What all the file's functions do. */
usage *usage_of_file();

/* Adds the fact that some code names a function or a global, unless that is a library's or a rank's own. */
void name_symbol(tree decl, fact_list *facts, location_t location);

/* The same for a library's function or global that works only on the root. */
void name_roots_own(tree decl, fact_list *facts, location_t location);

/* The facts that hold for code that names this key. */
fact_list *facts_of_group(name_key key);

bool is_library_function(tree function);

#endif
