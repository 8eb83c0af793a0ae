#include "marshal/statics.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/lists.h"
#include "core/loader.h"
#include "core/wait.h"

struct loaded_file {
    uintptr_t base;
    const ElfW(Phdr) * segments;
    LIST_OF(struct variable) variables; /* by address */
};

static LIST_OF(struct loaded_file) files;
static light_lock lock; /* guards files */

static int compare_variables(const void *first, const void *second) {
    const struct variable *a = first, *b = second;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void add_symbols(struct loaded_file *file, int descriptor, const ElfW(Shdr) * section) {
    ElfW(Sym) *symbols = malloc(section->sh_size);
    ssize_t bytes = symbols ? pread(descriptor, symbols, section->sh_size, (off_t)section->sh_offset) : 0;
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *symbols; i++) {
        uintptr_t start = file->base + symbols[i].st_value;
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT && symbols[i].st_size && symbols[i].st_shndx != SHN_UNDEF)
            LIST_APPEND(&file->variables, (struct variable){.start = start, .end = start + symbols[i].st_size});
    }
    free(symbols);
}

static void read_variables(struct loaded_file *file, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    ElfW(Ehdr) header;
    ElfW(Shdr) section;
    bool has_header = pread(descriptor, &header, sizeof header, 0) == sizeof header;
    for (size_t i = 0; has_header && i < header.e_shnum; i++)
        if (pread(descriptor, &section, sizeof section, (off_t)(header.e_shoff + i * sizeof section)) ==
                sizeof section &&
            section.sh_type == SHT_SYMTAB)
            add_symbols(file, descriptor, &section);
    close(descriptor);
    if (file->variables.count)
        qsort(file->variables.items, file->variables.count, sizeof *file->variables.items, compare_variables);
}

static const struct loaded_file *file_of(const struct dl_phdr_info *object) {
    LIST_EACH (file, &files)
        if (file->base == object->dlpi_addr && file->segments == object->dlpi_phdr)
            return file;
    struct loaded_file file = {.base = object->dlpi_addr, .segments = object->dlpi_phdr};
    read_variables(&file, *object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
    LIST_APPEND(&files, file);
    return &files.items[files.count - 1];
}

static int find_in_file(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    struct variable *result = data;
    uintptr_t address = result->start;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_LOAD || address - object->dlpi_addr - segment->p_vaddr >= segment->p_memsz)
            continue;
        lock_acquire(&lock);
        const struct loaded_file *file = file_of(object);
        struct variable key = {.start = address, .end = address + 1};
        const struct variable *found =
            file->variables.count
                ? bsearch(&key, file->variables.items, file->variables.count, sizeof key, compare_variables)
                : NULL;
        *result = found ? *found : (struct variable){.start = (uintptr_t)object->dlpi_phdr};
        lock_release(&lock);
        result->segment_start = object->dlpi_addr + segment->p_vaddr;
        result->segment_end = result->segment_start + segment->p_memsz;
        return 1;
    }
    return 0;
}

bool find_static_variable(uintptr_t address, struct variable *found) {
    int saved_errno = errno;
    found->start = address;
    bool is_found = each_loaded_object(find_in_file, found);
    errno = saved_errno;
    return is_found;
}
