/* The C library's own version of a function that libspar stands in front of. */
#ifndef SPAR_CORE_LIBC_H
#define SPAR_CORE_LIBC_H

#include <stdatomic.h>

/* Looks `name` up, and keeps it in *cache.  Does not change errno. */
void *libc_function(void *_Atomic *cache, const char *name);

#define LIBC(function)                                                                                                 \
    ({                                                                                                                 \
        static void *_Atomic cache;                                                                                    \
        void *known = atomic_load_explicit(&cache, memory_order_relaxed);                                              \
        (__typeof__(&function))(known ? known : libc_function(&cache, #function));                                     \
    })

#endif
