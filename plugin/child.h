/* A copy of the compiler that goes on only to find out whether later checks pass. */
#ifndef SPAR_CHILD_H
#define SPAR_CHILD_H

/* Returns twice.  The child leaves the parent's output alone, and its diagnostics go to `diagnostics`; it must end with _exit.
   The parent waits for that, and `succeeded` is then set. */
bool fork_is_child(FILE *diagnostics, bool *succeeded);

#endif
