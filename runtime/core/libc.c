#include "core/libc.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <stdatomic.h>

#include "core/fatal.h"

void *libc_function(void *_Atomic *cache, const char *name) {
    int saved_errno = errno;
    void *function = dlsym(RTLD_NEXT, name);
    if (!function)
        function = dlsym(dlopen(LIBC_SO, RTLD_LAZY), name); /* libc came first in the search order */
    if (!function)
        fatal("cannot find %s in the C library", name);
    atomic_store_explicit(cache, function, memory_order_relaxed);
    errno = saved_errno;
    return function;
}
