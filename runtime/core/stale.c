#include "core/stale.h"

#include <dlfcn.h>

#include "core/fatal.h"

void refuse_stale(const void *descriptor) {
    Dl_info holder;
    fatal("%s has code that another release of SPar compiled; rebuild all of its objects with SPar " SPAR_VERSION,
          dladdr(descriptor, &holder) ? holder.dli_fname : "this program");
}

/* Entry points that are gone.  An object that calls one gets the message above, and not an undefined reference. */
_Noreturn void spar_stream_travel(const void *descriptor) __attribute__((alias("refuse_stale")));
