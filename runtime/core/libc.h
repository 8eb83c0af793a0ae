/* The C library's own version of a function that libspar stands in front of. */
#ifndef SPAR_CORE_LIBC_H
#define SPAR_CORE_LIBC_H

/* Looks `name` up once, and keeps it in *cache.  Does not change errno. */
void *libc_function(void *_Atomic *cache, const char *name);

#define LIBC(function)                                                                                                 \
    ({                                                                                                                 \
        static void *_Atomic cache;                                                                                    \
        (__typeof__(&function))libc_function(&cache, #function);                                                       \
    })

#endif
