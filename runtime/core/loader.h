/* The objects that the loader has mapped. */
#ifndef SPAR_CORE_LOADER_H
#define SPAR_CORE_LOADER_H

#include <link.h>
#include <stddef.h>

/* dl_iterate_phdr, but fork waits for it: a child would find the loader's lock held for ever. */
__attribute__((visibility("hidden"))) int
each_loaded_object(int (*visit)(struct dl_phdr_info *object, size_t size, void *data), void *data);

/* The object's mapped segment that holds the address; or null. */
static inline const ElfW(Phdr) * segment_at(const struct dl_phdr_info *object, uintptr_t address) {
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    return NULL;
}

#endif
