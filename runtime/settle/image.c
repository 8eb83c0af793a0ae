#include "settle/image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "core/fatal.h"

static void add_note(void *data, uint32_t version, const unsigned char *note, size_t size) {
    struct image *image = data;
    if (version != SUMMARY_VERSION)
        image->program.has_other_version = true;
    else if (!add_unit(&image->program, note, size))
        fatal("a summary in '%s' is damaged; compile its files again", image->path);
}

static void find_imports(struct image *image, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(image->elf, header->sh_link, entry.st_name);
        struct symbol *symbol =
            name && entry.st_shndx == SHN_UNDEF ? find_symbol(&image->program, key_of_name(name)) : NULL;
        if (symbol)
            symbol->is_imported = true;
    }
}

static void read_sections(struct image *image, GElf_Word type) {
    size_t size;
    const unsigned char *bytes = (const unsigned char *)elf_rawfile(image->elf, &size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != type)
            continue;
        if (type == SHT_DYNSYM)
            find_imports(image, section, &header);
        else if (header.sh_offset <= size && header.sh_size <= size - header.sh_offset)
            for_each_note(bytes + header.sh_offset, header.sh_size, header.sh_addralign, add_note, image);
    }
}

bool open_image(struct image *image, const char *path) {
    *image = (struct image){.path = path, .descriptor = open(path, O_RDWR | O_NONBLOCK)};
    if (image->descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    image->elf = elf_begin(image->descriptor, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(image->elf, &header) || header.e_type == ET_REL) {
        close_image(image);
        return false;
    }
    read_sections(image, SHT_NOTE);
    read_sections(image, SHT_DYNSYM);
    return true;
}

off_t offset_in_image(const struct image *image, const unsigned char *byte) {
    return byte - (const unsigned char *)elf_rawfile(image->elf, NULL);
}

void patch_image(const struct image *image, const unsigned char *place, const void *bytes, size_t size) {
    if (pwrite(image->descriptor, bytes, size, offset_in_image(image, place)) != (ssize_t)size)
        fatal("cannot write to '%s': %s", image->path, strerror(errno));
}

void close_image(struct image *image) {
    release_program(&image->program);
    elf_end(image->elf);
    close(image->descriptor);
}
