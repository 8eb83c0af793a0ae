#include "interpose/got.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/elf.h"
#include "core/loader.h"

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

struct pass {
    const struct rebinding *rebinding;
    unsigned long long loads; /* when it began */
};

static void write_slot(const struct dl_phdr_info *object, uintptr_t slot, void *value) {
    uintptr_t page_size = (uintptr_t)getpagesize(), page = slot & -page_size;
    bool is_writable = false, is_relro = false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && slot >= start && slot < end)
            is_writable = segment->p_flags & PF_W;
        /* The loader rounds both ends down. */
        if (segment->p_type == PT_GNU_RELRO)
            is_relro = page >= (start & -page_size) && page < (end & -page_size);
    }
    if (!is_writable || (is_relro && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0))
        return;
    atomic_store((void *_Atomic *)slot, value);
    if (is_relro)
        mprotect((void *)page, page_size, PROT_READ);
}

static const struct binding *binding_for(const struct rebinding *rebinding, const char *name) {
    for (const struct binding *each = rebinding->bindings; each < rebinding->bindings + rebinding->count; each++)
        if (*name == *each->name && strcmp(name, each->name) == 0)
            return each;
    return NULL;
}

/* A slot of the PLT may not be bound yet.  Any other may be a variable, which the program may have changed. */
static void rebind_table(const struct dl_phdr_info *object, const struct rebinding *rebinding, ElfW(Sxword) table_tag,
                         ElfW(Sxword) size_tag, size_t stride) {
    const char *table = dynamic_address(object, table_tag), *names = dynamic_address(object, DT_STRTAB);
    const ElfW(Sym) *symbols = dynamic_address(object, DT_SYMTAB);
    const ElfW(Versym) *versions = dynamic_address(object, DT_VERSYM);
    size_t size = table ? dynamic_value(object, size_tag) : 0;
    for (size_t offset = 0; offset < size; offset += stride) {
        const ElfW(Rel) *relocation = (const void *)(table + offset); /* a Rela starts alike */
        size_t index = SYMBOL_INDEX(relocation->r_info);
        uintptr_t slot = object->dlpi_addr + relocation->r_offset;
        if (index == STN_UNDEF || symbols[index].st_shndx != SHN_UNDEF || slot % sizeof(void *))
            continue;
        if (rebinding->needs_version && (!versions || versions[index] <= VER_NDX_GLOBAL))
            continue;
        const struct binding *binding = binding_for(rebinding, names + symbols[index].st_name);
        if (binding && binding->found && *(void **)slot != binding->own &&
            (table_tag == DT_JMPREL || *(void **)slot == binding->found))
            write_slot(object, slot, binding->own);
    }
}

static int rebind_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    const struct pass *pass = data;
    const struct rebinding *rebinding = pass->rebinding;
    if (object->dlpi_adds != pass->loads)
        return 1;
    if (rebinding->is_spared && rebinding->is_spared(object->dlpi_name))
        return 0;
    rebind_table(object, rebinding, DT_RELA, DT_RELASZ, sizeof(ElfW(Rela)));
    rebind_table(object, rebinding, DT_REL, DT_RELSZ, sizeof(ElfW(Rel)));
    rebind_table(object, rebinding, DT_JMPREL, DT_PLTRELSZ,
                 dynamic_value(object, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)));
    return 0;
}

static int read_loads(struct dl_phdr_info *object, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

unsigned long long count_loads(void) {
    unsigned long long loads = 0;
    each_loaded_object(read_loads, &loads);
    return loads;
}

/* The loader lists an object before it has relocated it.  So each pass first waits for a dlopen in progress, and
   starts again if another has begun since.  dl_iterate_phdr holds a lock, which keeps two passes apart. */
unsigned long long rebind_slots(const struct rebinding *rebinding) {
    struct pass pass = {.rebinding = rebinding};
    do {
        pass.loads = count_loads();
        dladdr(&pass, &(Dl_info){0}); /* takes the lock that dlopen holds */
    } while (each_loaded_object(rebind_object, &pass) != 0);
    return pass.loads;
}
