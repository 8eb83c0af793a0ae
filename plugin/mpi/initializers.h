/* Finds the statements that give a C++ global or static its value when the program runs. */
#ifndef SPAR_MPI_INITIALIZERS_H
#define SPAR_MPI_INITIALIZERS_H

/* May add more than it must.  Returns false if this file does not show them, or if they depend on a function's call. */
bool find_initializing_statements(tree variable, vec<gimple *> *result);

/* The flag that says whether a function's static has its value; or null. */
tree guard_of(tree variable);

/* Adds all that may use a global before main.  False if code in another file may. */
bool find_startup_users(tree variable, vec<gimple *> *result);

#endif
