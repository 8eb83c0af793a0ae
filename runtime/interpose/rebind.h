/* Interposition by a library that was loaded after libc: one that came through dlopen, or with a library that a program
   uses without knowing of SPar.  The loader then binds every call to libc, so this changes the callers' GOT entries. */
#ifndef SPAR_INTERPOSE_REBIND_H
#define SPAR_INTERPOSE_REBIND_H

#include <stdbool.h>
#include <stddef.h>

struct binding {
    const char *name;
    void *found; /* what the loader binds the name to */
    void *own;
};

/* Of the library that this code is in. */
__attribute__((visibility("hidden"))) bool is_loaded_after_libc(void);

/* Quick if nothing was loaded since the last call, which must have had the same bindings. */
__attribute__((visibility("hidden"))) void rebind(const struct binding *bindings, size_t count);

#endif
