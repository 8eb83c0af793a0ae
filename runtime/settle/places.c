#include "settle/places.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

/* A static variable is known by its file too.  The function through which a std::function calls its closure counts as one. */
struct variable {
    const char *name, *file;
    uint64_t address, size;
};

typedef LIST_OF(struct variable) variable_list;

/* GCC adds `.0` or `.lto_priv.0` to the names of some, and the linker `@` and a version. */
static int compare_names(const char *first, const char *second) {
    size_t first_length = strcspn(first, ".@"), second_length = strcspn(second, ".@");
    return first_length != second_length ? (first_length < second_length ? -1 : 1)
                                         : memcmp(first, second, first_length);
}

static int compare_variables(const void *first, const void *second) {
    return compare_names(((const struct variable *)first)->name, ((const struct variable *)second)->name);
}

static void read_table(const struct image *image, Elf_Scn *section, const GElf_Shdr *header, variable_list *variables) {
    Elf_Data *data = elf_getdata(section, NULL);
    const char *file = "";
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(image->elf, header->sh_link, entry.st_name);
        if (name && GELF_ST_TYPE(entry.st_info) == STT_FILE)
            file = strcmp(name, "<artificial>") ? name : "";
        bool is_invoker =
            name && GELF_ST_TYPE(entry.st_info) == STT_FUNC && strstr(name, "_M_invoke") && !strstr(name, ".cold");
        if (name && (GELF_ST_TYPE(entry.st_info) == STT_OBJECT || is_invoker) && entry.st_shndx != SHN_UNDEF)
            LIST_APPEND(variables, (struct variable){.name = name,
                                                     .file = GELF_ST_BIND(entry.st_info) == STB_LOCAL ? file : NULL,
                                                     .address = entry.st_value,
                                                     .size = is_invoker ? 0 : entry.st_size});
    }
}

/* Where a byte of a note is loaded. */
static uint64_t address_of(const struct image *image, const unsigned char *byte) {
    uint64_t offset = offset_in_image(image, byte);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE && offset - header.sh_offset < header.sh_size)
            return header.sh_addr + (offset - header.sh_offset);
    return 0;
}

/* A static's name starts with that of its file and a slash.  After LTO the table has no files. */
static bool is_the_one(const struct variable *variable, const struct place *place, const char *name) {
    if (name == place->name)
        return !variable->file || !*variable->file;
    size_t length = name - 1 - place->name;
    return variable->file && variable->size == place->size &&
           (!*variable->file || (strlen(variable->file) == length && !memcmp(variable->file, place->name, length)));
}

/* Null unless exactly one fits. */
static const struct variable *find_variable(const variable_list *variables, const struct place *place) {
    const char *slash = strchr(place->name, '/');
    struct variable key = {.name = slash ? slash + 1 : place->name};
    const struct variable *at = bsearch(&key, variables->items, variables->count, sizeof key, compare_variables);
    const struct variable *found = NULL;
    while (at && at > variables->items && !compare_variables(at - 1, &key))
        at--;
    for (; at && at < variables->items + variables->count && !compare_variables(at, &key); at++) {
        if (!is_the_one(at, place, key.name))
            continue;
        if (found && found->address != at->address)
            return NULL;
        found = at;
    }
    return found;
}

void fill_in_places(const struct image *image) {
    variable_list variables = {0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            read_table(image, section, &header, &variables);
    if (!variables.count)
        return;
    qsort(variables.items, variables.count, sizeof *variables.items, compare_variables);
    LIST_EACH (unit, &image->program.units) {
        uint64_t note = (*unit)->places.count ? address_of(image, (*unit)->note) : 0;
        LIST_EACH (place, &(*unit)->places) {
            const struct variable *variable = find_variable(&variables, place);
            uint64_t distance = variable ? variable->address - note : PLACE_IS_GONE;
            patch_image(image, place->distance, &distance, sizeof distance);
        }
    }
    free(variables.items);
}
