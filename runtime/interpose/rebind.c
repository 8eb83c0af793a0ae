#include "interpose/rebind.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/elf.h"
#include "interpose/hooks.h"

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

enum { MOST_BINDINGS = 256 };

struct binding {
    const char *name;
    void *found; /* what the loader binds the name to */
    void *own;
};

static struct binding bindings[MOST_BINDINGS];
static size_t binding_count;

struct rebinding {
    const struct binding *bindings;
    size_t count;
    unsigned long long loads; /* how many objects the process had ever loaded when the pass began */
};

static const struct link_map *object_at(const void *address) {
    Dl_info symbol;
    void *object = NULL;
    return dladdr1(address, &symbol, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool follows_libc(void) {
    const struct link_map *libc = object_at(libc_definition("exit"));
    for (const struct link_map *object = object_at(__func__); object; object = object->l_prev)
        if (object == libc)
            return true;
    return false;
}

bool is_loaded_after_libc(void) {
    static enum { UNKNOWN, BEFORE, AFTER } place;
    if (place == UNKNOWN)
        place = follows_libc() ? AFTER : BEFORE;
    return place == AFTER;
}

/* A program's own `error` or `err` is some other function, and keeps its callers. */
void add_binding(const char *name, void *own) {
    assert(binding_count < MOST_BINDINGS);
    void *found = dlsym(RTLD_DEFAULT, name);
    if (found == libc_definition(name) || own == exit)
        bindings[binding_count++] = (struct binding){.name = name, .found = found, .own = own};
}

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

/* A slot of the PLT may not be bound yet.  Any other may be a variable, which the program may have changed. */
static void rebind_table(const struct dl_phdr_info *object, const struct rebinding *pass, ElfW(Sxword) table_tag,
                         ElfW(Sxword) size_tag, size_t stride) {
    const char *table = dynamic_address(object, table_tag), *names = dynamic_address(object, DT_STRTAB);
    const ElfW(Sym) *symbols = dynamic_address(object, DT_SYMTAB);
    size_t size = table ? dynamic_value(object, size_tag) : 0;
    for (size_t offset = 0; offset < size; offset += stride) {
        const ElfW(Rel) *relocation = (const void *)(table + offset); /* a Rela starts alike */
        size_t index = SYMBOL_INDEX(relocation->r_info);
        uintptr_t slot = object->dlpi_addr + relocation->r_offset;
        if (index == STN_UNDEF || symbols[index].st_shndx != SHN_UNDEF || slot % sizeof(void *))
            continue;
        for (const struct binding *each = pass->bindings; each < pass->bindings + pass->count; each++)
            if (strcmp(names + symbols[index].st_name, each->name) == 0 && *(void **)slot != each->own &&
                (table_tag == DT_JMPREL || *(void **)slot == each->found))
                write_slot(object, slot, each->own);
    }
}

static int rebind_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    const struct rebinding *pass = data;
    if (object->dlpi_adds != pass->loads)
        return 1;
    rebind_table(object, pass, DT_RELA, DT_RELASZ, sizeof(ElfW(Rela)));
    rebind_table(object, pass, DT_REL, DT_RELSZ, sizeof(ElfW(Rel)));
    rebind_table(object, pass, DT_JMPREL, DT_PLTRELSZ,
                 dynamic_value(object, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)));
    return 0;
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return 1;
}

/* The loader lists an object before it has relocated it.  So each pass first waits for a dlopen in progress, and
   starts again if another has begun since.  dl_iterate_phdr holds a lock, which keeps two passes apart. */
static void rebind(void) {
    static atomic_ullong rebound_loads;
    struct rebinding pass = {.bindings = bindings, .count = binding_count};
    do {
        dl_iterate_phdr(count_loads, &pass.loads);
        if (pass.loads == rebound_loads)
            return;
        object_at(__func__); /* takes the lock that dlopen holds */
    } while (dl_iterate_phdr(rebind_object, &pass) != 0);
    rebound_loads = pass.loads;
}

/* Quick if nothing was loaded since the last call. */
static void rebind_callers(void) {
    int saved_errno = errno;
    rebind();
    errno = saved_errno;
}

__attribute__((constructor)) static void start_rebinding(void) {
    if (!binding_count)
        return;
    rebind_callers();
    spar_hooks.interposers->rebind_exit = rebind_callers;
}
