/* The objects that the loader has mapped. */
#ifndef SPAR_CORE_LOADER_H
#define SPAR_CORE_LOADER_H

#include <link.h>

/* dl_iterate_phdr, but fork waits for it: a child would find the loader's lock held for ever. */
__attribute__((visibility("hidden"))) int
each_loaded_object(int (*visit)(struct dl_phdr_info *object, size_t size, void *data), void *data);

#endif
