/* A clause may name a global that the loop's callees use.  The loop then calls copies of those functions, which take its
   address as one more argument, so they find the item's or the worker's own. */
#ifndef SPAR_EMIT_CLAUSE_GLOBALS_H
#define SPAR_EMIT_CLAUSE_GLOBALS_H

/* For the whole file, before anything is analysed. */
void pass_clause_globals();

#endif
