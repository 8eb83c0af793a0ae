/* Interposition by a library that was loaded after libc: one that came through dlopen, or with a library that a program
   uses without knowing of SPar.  The loader then binds every call to libc, so this changes the callers' GOT entries. */
#ifndef SPAR_INTERPOSE_REBIND_H
#define SPAR_INTERPOSE_REBIND_H

#include <stdbool.h>

#include "interpose/next.h"

/* Of the library that this code is in. */
__attribute__((visibility("hidden"))) bool is_loaded_after_libc(void);

__attribute__((visibility("hidden"))) void add_binding(const char *name, void *own);

#define ADD_BINDING(function) add_binding(#function, function);

/* After DEFINE_NEXT: defines the file's constructor.  It runs before rebind.c's own, which makes the first pass. */
#define DEFINE_REBINDING(FUNCTIONS)                                                                                    \
    __attribute__((constructor(101))) static void load(void) {                                                         \
        find_next();                                                                                                   \
        if (is_loaded_after_libc()) {                                                                                  \
            FUNCTIONS(ADD_BINDING)                                                                                     \
        }                                                                                                              \
    }

#endif
