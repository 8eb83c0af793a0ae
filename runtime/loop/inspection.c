/* Each worker marks what its iterations touch in a bitmap of its own, with a bit for each grain of memory.  A conflict
   between two of its iterations shows at once, and one between two workers when the bitmaps are compared at the end.  */
#include "loop/inspection.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/map.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "loop/callee-updates.h"
#include "loop/on-pool.h"

enum { WORD_BITS = 64, PAGE_WORDS = 64, CACHED_PAGES = 4096 };

struct marks {
    uint64_t read, written;
};

/* An iteration may touch a place many times, so the marks of the latest to come here are kept apart.  */
struct word {
    struct marks earlier, latest;
    uint64_t iteration;
};

struct page {
    uint64_t number;
    struct word words[PAGE_WORDS];
};

struct inspector {
    struct spar_inspector shown;
    struct inspection *inspection;
    unsigned grain_bits;
    LIST_OF(struct page *) pages;
    struct map places; /* by a page's number plus 1: its place in `pages`, plus 1 */
    struct page *cache[CACHED_PAGES];
};

struct inspection {
    struct span_runner runner;
    const struct spar_loop *loop;
    const struct spar_byte_range *updated; /* by callee */
    _Atomic enum inspection_verdict verdict;
    struct inspector **inspectors; /* by worker; null until it has begun */
};

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        fatal("out of memory for inspecting a marked loop; lower SPAR_WORKERS");
    return memory;
}

__attribute__((noinline)) static struct page *find_page(struct inspector *self, uint64_t number) {
    size_t *place = map_at(&self->places, number + 1, 0);
    if (!*place) {
        struct page *page = zeroed(sizeof *page);
        page->number = number;
        LIST_APPEND(&self->pages, page);
        *place = self->pages.count;
    }
    return self->pages.items[*place - 1];
}

static struct marks all_marks(const struct word *word) {
    return (struct marks){.read = word->earlier.read | word->latest.read,
                          .written = word->earlier.written | word->latest.written};
}

/* With `latest` as the current iteration's.  */
static inline struct word *current_word(struct inspector *self, uint64_t index) {
    uint64_t number = index / PAGE_WORDS;
    struct page **cached = &self->cache[number % CACHED_PAGES];
    if (!*cached || (*cached)->number != number)
        *cached = find_page(self, number);
    struct word *word = &(*cached)->words[index % PAGE_WORDS];
    if (word->iteration != self->shown.iteration)
        *word = (struct word){.earlier = all_marks(word), .iteration = self->shown.iteration};
    return word;
}

static bool conflict(struct marks a, struct marks b) {
    return (a.written & (b.written | b.read)) | (a.read & b.written);
}

enum touch { READS, WRITES, IS_INPUT };

/* These return whether the verdict is settled.  */

static inline bool touch_word(struct inspector *self, enum touch kind, uint64_t index, uint64_t bits) {
    struct word *word = current_word(self, index);
    if (kind == IS_INPUT && (word->latest.written & bits)) {
        self->inspection->verdict = PLACES_UNKNOWN;
        return true;
    }
    if (bits & (kind == WRITES ? word->earlier.written | word->earlier.read : word->earlier.written)) {
        self->inspection->verdict = PLACES_SHARED;
        return true;
    }
    *(kind == WRITES ? &word->latest.written : &word->latest.read) |= bits;
    return false;
}

static bool touch(struct inspector *self, enum touch kind, uintptr_t address, size_t size) {
    uint64_t first = address >> self->grain_bits, last = (address + size - 1) >> self->grain_bits;
    uint64_t bits = UINT64_MAX << first % WORD_BITS;
    for (uint64_t index = first / WORD_BITS; index < last / WORD_BITS; index++, bits = UINT64_MAX)
        if (touch_word(self, kind, index, bits))
            return true;
    return touch_word(self, kind, last / WORD_BITS, bits & UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS));
}

__attribute__((noinline)) static bool touch_places(struct inspector *self, int use, uintptr_t address, size_t size,
                                                   long stride, size_t count) {
    enum touch kind = use == SPAR_PLACE_IS_READ ? READS : WRITES;
    if (use >= SPAR_PLACE_IS_HANDED_OVER) {
        struct spar_byte_range updated = self->inspection->updated[use - SPAR_PLACE_IS_HANDED_OVER];
        address += (uintptr_t)updated.low;
        size = (size_t)(updated.high - updated.low);
    }
    size_t distance = stride < 0 ? -(size_t)stride : (size_t)stride;
    if (size == 0 || count == 0)
        return false;
    if (distance <= size)
        return touch(self, kind, stride < 0 ? address - (count - 1) * distance : address,
                     (count - 1) * distance + size);
    for (; count > 0; count--, address += (uintptr_t)stride)
        if (touch(self, kind, address, size))
            return true;
    return false;
}

/* Most places are one element that is written.  */
int spar_inspect_places(struct spar_inspector *inspector, int use, uintptr_t address, size_t size, long stride,
                        size_t count) {
    struct inspector *self = (struct inspector *)inspector;
    if (use != SPAR_PLACE_IS_WRITTEN || count != 1 || size >> self->grain_bits != 1)
        return touch_places(self, use, address, size, stride, count);
    uint64_t grain = address >> self->grain_bits;
    return touch_word(self, WRITES, grain / WORD_BITS, UINT64_C(1) << grain % WORD_BITS);
}

int spar_inspect_input(struct spar_inspector *inspector, uintptr_t address, size_t size) {
    return size > 0 && touch((struct inspector *)inspector, IS_INPUT, address, size);
}

void spar_inspect_failure(struct spar_inspector *inspector) {
    ((struct inspector *)inspector)->inspection->verdict = PLACES_UNKNOWN;
}

static void inspect_span(struct span_runner *runner, unsigned worker, void *context, uint64_t first, uint64_t end,
                         void *record) {
    (void)record;
    struct inspection *inspection = (struct inspection *)runner;
    const struct spar_updates *updates = inspection->loop->updates;
    if (inspection->verdict != PLACES_APART)
        return;
    struct inspector **own = &inspection->inspectors[worker];
    if (!*own) {
        *own = zeroed(sizeof **own);
        (*own)->inspection = inspection;
        (*own)->grain_bits = (unsigned)__builtin_ctzll((uint64_t)updates->grain);
    }
    run_boxes(updates->inspect, inspection->loop, context, first, end, &(*own)->shown);
}

/* Adds the marks of the second page to the first, unless they conflict.  */
static bool join_pages(struct page *into, const struct page *from) {
    for (size_t i = 0; i < PAGE_WORDS; i++) {
        struct word both = {.earlier = all_marks(&into->words[i]), .latest = all_marks(&from->words[i])};
        if (conflict(both.earlier, both.latest))
            return false;
        into->words[i] = both;
    }
    return true;
}

static bool workers_are_apart(struct inspector *const *inspectors, unsigned workers) {
    struct map first_pages = {0};
    bool are_apart = true;
    for (unsigned worker = 0; worker < workers && are_apart; worker++)
        for (size_t i = 0; inspectors[worker] && i < inspectors[worker]->pages.count && are_apart; i++) {
            struct page *page = inspectors[worker]->pages.items[i];
            size_t *first = map_at(&first_pages, page->number + 1, 0);
            if (*first)
                are_apart = join_pages((struct page *)*first, page);
            else
                *first = (size_t)page;
        }
    map_release(&first_pages);
    return are_apart;
}

static void release_inspector(struct inspector *self) {
    if (!self)
        return;
    LIST_EACH (page, &self->pages)
        free(*page);
    free(self->pages.items);
    map_release(&self->places);
    free(self);
}

enum inspection_verdict inspect_places(const struct spar_loop *loop, void *context, uint64_t iterations) {
    if (!loop->updates->inspect)
        return PLACES_UNKNOWN;
    /* The inspector stores nothing, so it needs no copies and leaves no results.  */
    const struct spar_loop bare = {.function = loop->function,
                                   .file = loop->file,
                                   .line = loop->line,
                                   .dimensions = loop->dimensions,
                                   .run = loop->updates->inspect};
    unsigned workers = default_workers();
    struct inspector *inspectors[workers];
    for (unsigned worker = 0; worker < workers; worker++)
        inspectors[worker] = NULL;
    struct inspection inspection = {.runner = {.run = inspect_span},
                                    .loop = loop,
                                    .updated = updated_by_callees(loop->updates),
                                    .verdict = PLACES_APART,
                                    .inspectors = inspectors};
    run_job(&inspection.runner, NULL, &bare, context, iterations, workers);
    if (inspection.verdict == PLACES_APART && !workers_are_apart(inspectors, workers))
        inspection.verdict = PLACES_SHARED;
    for (unsigned worker = 0; worker < workers; worker++)
        release_inspector(inspectors[worker]);
    return inspection.verdict;
}
