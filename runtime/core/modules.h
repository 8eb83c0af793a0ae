#ifndef SPAR_CORE_MODULES_H
#define SPAR_CORE_MODULES_H

/* dlopen of a file in libspar's own folder. */
void *open_module(const char *name, int flags);

#endif
