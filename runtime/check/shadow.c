#include "check/shadow.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/fatal.h"

enum { CHUNK_BYTES = 2 << 20 };

cell no_cells[PAGE_BYTES];

/* Scattered accesses would miss the TLB at each cell, so cells come in huge pages where the system has those. */
static void add_chunk(struct shadow *shadow) {
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
    char *chunk = mmap(NULL, 2 * CHUNK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED)
        fatal("out of memory for SPAR_CHECK; check the program with a smaller input");
    size_t before = -(uintptr_t)chunk % CHUNK_BYTES;
    if (before)
        munmap(chunk, before);
    chunk += before;
    munmap(chunk + CHUNK_BYTES, CHUNK_BYTES - before);
    if (shadow->chunks.count > 0)
        madvise(chunk, CHUNK_BYTES, MADV_HUGEPAGE);
    LIST_APPEND(&shadow->chunks, chunk);
    shadow->chunk_used = 0;
}

/* A free array holds the address of the next in its first cell. */
static void free_cells(struct shadow *shadow, cell *cells, unsigned shift) {
    if (cells == no_cells)
        return;
    cells[0] = (uintptr_t)shadow->free_cells[shift];
    shadow->free_cells[shift] = cells;
}

static cell *new_cells(struct shadow *shadow, unsigned shift) {
    size_t bytes = (PAGE_BYTES >> shift) * sizeof(cell);
    cell *cells = shadow->free_cells[shift];
    if (cells) {
        shadow->free_cells[shift] = (cell *)(uintptr_t)cells[0];
        return memset(cells, 0, bytes);
    }
    if (shadow->chunks.count == 0 || shadow->chunk_used + bytes > CHUNK_BYTES)
        add_chunk(shadow);
    cells = (cell *)(shadow->chunks.items[shadow->chunks.count - 1] + shadow->chunk_used);
    shadow->chunk_used += bytes;
    return cells;
}

static cell *split_cells(struct shadow *shadow, cell *coarse, unsigned coarse_shift, unsigned shift) {
    if (coarse == no_cells)
        return coarse;
    cell *fine = new_cells(shadow, shift);
    for (size_t i = 0; i < (size_t)PAGE_BYTES >> shift; i++)
        fine[i] = coarse[i >> (coarse_shift - shift)];
    free_cells(shadow, coarse, coarse_shift);
    return fine;
}

static struct shadow_page *known_page(struct shadow *shadow, uintptr_t address) {
    size_t place = map_get(&shadow->places, (address >> PAGE_SHIFT) + 1, 0);
    return place ? &shadow->pages.items[place - 1] : NULL;
}

static struct shadow_page *add_page(struct shadow *shadow, uintptr_t address) {
    struct shadow_page *page = LIST_GROW(&shadow->pages);
    *page = (struct shadow_page){.reads = no_cells, .writes = no_cells};
    *map_at(&shadow->places, (address >> PAGE_SHIFT) + 1, 0) = shadow->pages.count;
    return page;
}

const struct shadow_page *shadow_prepare(struct shadow *shadow, uintptr_t address, size_t size, int is_write) {
    assert(size > 0 && address % PAGE_BYTES + size <= PAGE_BYTES);
    unsigned shift = __builtin_ctzl(address | size | 1 << LARGEST_SHIFT);
    struct shadow_page *recent = recent_page(shadow->recent, address);
    if (has_address(recent, address) && recent->shift <= shift &&
        (is_write ? recent->writes : recent->reads) != no_cells)
        return recent;

    int saved_errno = errno;
    struct shadow_page *page = known_page(shadow, address);
    if (!page)
        page = add_page(shadow, address);
    if (!page->granule || shift < page->shift) {
        page->reads = split_cells(shadow, page->reads, page->shift, shift);
        page->writes = split_cells(shadow, page->writes, page->shift, shift);
        page->shift = shift;
        page->granule = 1u << shift;
        page->key = address - address % PAGE_BYTES + 16 * page->granule;
    }
    cell **cells = is_write ? &page->writes : &page->reads;
    if (*cells == no_cells)
        *cells = new_cells(shadow, page->shift);
    errno = saved_errno;
    *recent = *page;
    return recent;
}

const struct shadow_page *shadow_find(struct shadow *shadow, uintptr_t address) {
    const struct shadow_page *page = recent_page(shadow->recent, address);
    if (!has_address(page, address))
        page = known_page(shadow, address);
    return page && page->granule ? page : NULL;
}

void shadow_forget(struct shadow *shadow, uintptr_t address, size_t size) {
    struct shadow_page *page = known_page(shadow, address);
    if (!page || !page->granule)
        return;
    if (size == PAGE_BYTES) {
        free_cells(shadow, page->reads, page->shift);
        free_cells(shadow, page->writes, page->shift);
        *page = (struct shadow_page){.reads = no_cells, .writes = no_cells};
        *recent_page(shadow->recent, address) = *page;
        return;
    }
    size_t first = cell_index(page, address), count = cell_index(page, address + size - 1) + 1 - first;
    if (page->reads != no_cells)
        memset(page->reads + first, 0, count * sizeof(cell));
    if (page->writes != no_cells)
        memset(page->writes + first, 0, count * sizeof(cell));
}

void shadow_clear(struct shadow *shadow) {
    LIST_EACH (chunk, &shadow->chunks)
        munmap(*chunk, CHUNK_BYTES);
    free(shadow->chunks.items);
    free(shadow->pages.items);
    map_release(&shadow->places);
    memset(shadow, 0, sizeof *shadow);
}
