/* The definitions that an interposer passes its calls on to.

   They are all looked up at once, as the library loads or at an earlier first call.  A look-up at any later time would
   disturb the program: dlsym frees the text of dlerror, which the caller may be holding, and does so through `free`. */
#ifndef SPAR_INTERPOSE_NEXT_H
#define SPAR_INTERPOSE_NEXT_H

#include <stdbool.h>

/* Neither changes errno. */
__attribute__((visibility("hidden"))) void *libc_definition(const char *name);
__attribute__((visibility("hidden"))) void *next_definition(const char *name);

#define DECLARE_NEXT(function) __typeof__(&function) function;
#define FIND_NEXT(function) next.function = next_definition(#function);

/* FUNCTIONS(X) is a list of X(name).  Defines find_next, for the library's constructor and for NEXT. */
#define DEFINE_NEXT(FUNCTIONS)                                                                                         \
    static struct { FUNCTIONS(DECLARE_NEXT) } next;                                                                    \
    __attribute__((cold, noinline)) static void find_next(void) {                                                      \
        static volatile bool has_begun;                                                                                \
        if (has_begun)                                                                                                 \
            return;                                                                                                    \
        has_begun = true;                                                                                              \
        FUNCTIONS(FIND_NEXT)                                                                                           \
    }

/* Null only in a call that dlsym makes during the look-up. */
#define NEXT(function) (next.function ? next.function : (find_next(), next.function))

#endif
