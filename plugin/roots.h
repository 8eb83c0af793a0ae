/* Trees that the plugin holds in its own tables, out of the garbage collector's sight. */
#ifndef SPAR_ROOTS_H
#define SPAR_ROOTS_H

void register_roots(const char *plugin);

/* Keeps `node` alive until the end of the compilation, and returns it. */
tree keep(tree node);

#endif
