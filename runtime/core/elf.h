/* The dynamic section of a loaded program or library.  Both functions give zero for a tag that it lacks. */
#ifndef SPAR_CORE_ELF_H
#define SPAR_CORE_ELF_H

#include <link.h>
#include <stdint.h>

static inline uintptr_t dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_DYNAMIC)
            continue;
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + segment->p_vaddr); entry->d_tag; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* The loader has made most addresses in this section absolute. */
static inline const void *dynamic_address(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address && address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

#endif
