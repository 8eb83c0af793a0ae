/* Shadow memory: two cells for each granule of the program's memory, one for a read and one for a write. */
#ifndef SPAR_CHECK_SHADOW_H
#define SPAR_CHECK_SHADOW_H

#include <stdbool.h>

#include "core/lists.h"
#include "core/map.h"

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, LARGEST_SHIFT = 3, RECENT_PAGES = 1 << 16 };

typedef uint64_t cell;

/* A page's granules are as large as its accesses so far allow, up to 8 bytes. */
struct shadow_page {
    uintptr_t key; /* its address plus 16 times its granule; 0 if it has no cells */
    unsigned granule, shift;
    cell *reads, *writes; /* `no_cells` until there is such an access */
};

/* Zeros, which nobody writes. */
extern __attribute__((visibility("hidden"))) cell no_cells[PAGE_BYTES];

/* Starts zeroed. */
struct shadow {
    struct shadow_page recent[RECENT_PAGES]; /* copies */
    struct map places;                       /* from a page's number + 1 to its index + 1 */
    LIST_OF(struct shadow_page) pages;
    LIST_OF(char *) chunks; /* of memory for cells */
    size_t chunk_used;      /* bytes of the last */
    cell *free_cells[LARGEST_SHIFT + 1];
};

static inline struct shadow_page *recent_page(struct shadow_page *recent, uintptr_t address) {
    return &recent[((address >> PAGE_SHIFT) + (address >> 26)) % RECENT_PAGES];
}

static inline bool has_address(const struct shadow_page *page, uintptr_t address) {
    return (page->key ^ address) < PAGE_BYTES && page->key;
}

/* One comparison covers the page, the granule and the alignment. */
static inline bool is_granule_of(const struct shadow_page *page, uintptr_t address, size_t size) {
    return (address & (-(uintptr_t)PAGE_BYTES | (size - 1))) + 16 * size == page->key;
}

static inline size_t cell_index(const struct shadow_page *page, uintptr_t address) {
    return address % PAGE_BYTES >> page->shift;
}

/* The page of these bytes, with cells for this kind of access, and with granules that the bytes fill.  The result is good
   until the shadow next changes. */
const struct shadow_page *shadow_prepare(struct shadow *shadow, uintptr_t address, size_t size, int is_write);

/* Null if the page has no cells. */
const struct shadow_page *shadow_find(struct shadow *shadow, uintptr_t address);

/* Zeroes the cells of bytes that lie in one page. */
void shadow_forget(struct shadow *shadow, uintptr_t address, size_t size);

void shadow_clear(struct shadow *shadow);

#endif
