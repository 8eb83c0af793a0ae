#include "marshal/images.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "core/elf.h"
#include "core/sizes.h"
#include "core/loader.h"

enum { OFFSET_BITS = 48 };

struct image {
    uint64_t identity;
    uintptr_t base, low, high;
    uintptr_t writable; /* the rest is code, constants, or data that only the loader writes */
    uint64_t number;
    bool is_programs;
};

static LIST_OF(struct image) by_address;
static LIST_OF(const struct image *) by_number;

__attribute__((no_sanitize("address"))) static uint64_t add_to_hash(uint64_t hash, uintptr_t start, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const unsigned char *)start)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t hash_build_id(uintptr_t notes, const ElfW(Phdr) * segment) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + offset);
        offset = round_up(offset + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID)
            return add_to_hash(1, notes + offset, note->n_descsz);
        offset = round_up(offset + note->n_descsz, alignment);
    }
    return 0;
}

static uint64_t identify(const struct dl_phdr_info *object) {
    const ElfW(Phdr) *first = object->dlpi_phdr, *end = first + object->dlpi_phnum;
    uint64_t hash = 0;
    for (const ElfW(Phdr) *segment = first; segment < end && !hash; segment++)
        if (segment->p_type == PT_NOTE)
            hash = hash_build_id(object->dlpi_addr + segment->p_vaddr, segment);
    if (hash)
        return hash;
    for (const ElfW(Phdr) *segment = first; segment < end; segment++)
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
            hash = add_to_hash(hash + 1, object->dlpi_addr + segment->p_vaddr, segment->p_filesz);
    return hash;
}

static int add_image(struct dl_phdr_info *object, size_t size, void *identities) {
    (void)size;
    struct image image = {
        .identity = identify(object), .base = object->dlpi_addr, .low = UINTPTR_MAX, .writable = UINTPTR_MAX};
    uintptr_t protected_end = 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uintptr_t start = image.base + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO)
            protected_end = end;
        if (segment->p_type != PT_LOAD)
            continue;
        image.low = smaller(image.low, start);
        image.high = larger(image.high, end);
        if (segment->p_flags & PF_W)
            image.writable = smaller(image.writable, start);
    }
    image.writable = larger(image.writable, protected_end);
    image.is_programs = !by_address.count;
    LIST_APPEND(&by_address, image);
    LIST_APPEND((identity_list *)identities, image.identity);
    return 0;
}

static int compare_images(const void *first, const void *second) {
    const struct image *a = first, *b = second;
    return a->high < b->low ? -1 : a->low > b->high;
}

static struct image *image_around(const void *address) {
    struct image key = {.low = (uintptr_t)address, .high = (uintptr_t)address};
    return bsearch(&key, by_address.items, by_address.count, sizeof key, compare_images);
}

void images_list(identity_list *identities) {
    by_address.count = by_number.count = 0;
    each_loaded_object(add_image, identities);
    qsort(by_address.items, by_address.count, sizeof *by_address.items, compare_images);
}

uint64_t image_identity(const void *address) {
    const struct image *image = image_around(address);
    return image ? image->identity : 0;
}

void images_agree(const uint64_t *identities, size_t count) {
    for (size_t number = 0; number < count; number++)
        LIST_APPEND(&by_number, NULL);
    size_t kept = 0;
    LIST_EACH (image, &by_address) {
        for (image->number = 0; image->number < count && identities[image->number] != image->identity;)
            image->number++;
        if (image->number == count || by_number.items[image->number])
            continue;
        by_number.items[image->number] = &by_address.items[kept];
        by_address.items[kept++] = *image;
    }
    by_address.count = kept;
}

void image_adopt(const void *address) {
    struct image *image = image_around(address);
    if (image)
        image->is_programs = true;
}

bool image_find(const void *address, struct static_place *found) {
    const struct image *image = image_around(address);
    if (!image)
        return false;
    *found = (struct static_place){.reference = (image->number + 1) << OFFSET_BITS | ((uintptr_t)address - image->base),
                                   .base = (char *)image->low,
                                   .end = (char *)image->high,
                                   .is_writable = (uintptr_t)address >= image->writable,
                                   .is_programs = image->is_programs};
    return true;
}

void *image_address(uint64_t reference, size_t bytes) {
    uint64_t number = (reference >> OFFSET_BITS) - 1;
    const struct image *image = number < by_number.count ? by_number.items[number] : NULL;
    if (!image)
        return NULL;
    uintptr_t address = image->base + (uintptr_t)(reference % (UINT64_C(1) << OFFSET_BITS));
    return address >= image->low && address <= image->high && bytes <= image->high - address ? (void *)address : NULL;
}

/* The second word of a classic hash table counts all symbols.  GNU's counts those that it leaves out, which are the
   imports, unless it holds no symbol at all: then only the tables' order tells. */
static int find_import(struct dl_phdr_info *object, size_t size, void *prefix) {
    (void)size;
    const ElfW(Sym) *symbols = dynamic_address(object, DT_SYMTAB);
    const char *names = dynamic_address(object, DT_STRTAB);
    const uint32_t *classic = dynamic_address(object, DT_HASH), *gnu = dynamic_address(object, DT_GNU_HASH);
    if (!symbols || !names || !(classic || gnu))
        return 0;
    size_t count = classic ? classic[1] : gnu[1];
    if (!classic && count == 1 && names > (const char *)symbols)
        count = (size_t)(names - (const char *)symbols) / sizeof *symbols;
    for (size_t i = 0; i < count; i++)
        if (symbols[i].st_shndx == SHN_UNDEF && !strncmp(names + symbols[i].st_name, prefix, strlen(prefix)))
            return 1;
    return 0;
}

bool any_image_imports(const char *prefix) {
    return each_loaded_object(find_import, (void *)prefix);
}

/* The program comes first. */
static int find_in_program(struct dl_phdr_info *object, size_t size, void *prefix) {
    return find_import(object, size, prefix) ? 1 : -1;
}

bool program_imports(const char *prefix) {
    return each_loaded_object(find_in_program, (void *)prefix) > 0;
}
