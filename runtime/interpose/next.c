#include "interpose/next.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>

#include "interpose/hooks.h"

void *libc_definition(const char *name) {
    int saved_errno = errno;
    void *function = dlsym(dlopen(LIBC_SO, RTLD_LAZY), name);
    if (!function)
        spar_hooks.fatal("cannot find %s in the C library", name);
    errno = saved_errno;
    return function;
}

/* dlsym takes the default version, which is the one that symbol-versions gives to ours.  Unlike dlvsym, it also takes a
   definition with no version, such as jemalloc's. */
void *next_definition(const char *name) {
    int saved_errno = errno;
    void *function = dlsym(RTLD_NEXT, name);
    errno = saved_errno;
    return function ? function : libc_definition(name); /* libc came first in the search order */
}
