/* Nothing need say how large a histogram is.  A worker's window starts empty, and grows to take in each place that it has
   missed, as soon as the misses have cost as much as the larger copy will.  Until then a miss is an atomic operation on the
   original.  So few bins get a copy at once, and scattered counters never do.

   Only the elements of a copy that are no longer the identity are merged, so a window may reach past its array.  */
#include "loop/deferral.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "loop/on-pool.h"
#include "memory/range.h"

enum {
    FREE_ELEMENTS = 2048,
    ELEMENTS_PER_MISS = 32, /* for all workers together, since the caller merges the copies one by one */
    FEWEST_ELEMENTS_PER_MISS = 2,
    LARGEST_WINDOW = 32 << 20
};

/* The latest value that a worker has stored in one place.  */
struct last_store {
    struct byte_range place;
    uint64_t span, number; /* the first iteration of the span that stored it, and its turn among the worker's stores */
    void *value;
};

typedef LIST_OF(struct last_store) store_list;

struct deferral {
    _Alignas(CACHE_LINE) struct spar_deferral shown;
    const struct spar_updates *updates;
    uint64_t *misses; /* by update */
    size_t elements_per_miss;
    uint64_t span, store_count;
    store_list stores;
};

struct deferring_run {
    struct span_runner runner;
    const struct spar_loop *loop;
    struct deferral *deferrals; /* by worker */
};

static void *allocate(size_t size) {
    void *memory = aligned_alloc(CACHE_LINE, round_up(size + 1, CACHE_LINE));
    if (!memory)
        fatal("out of memory for the updates of a marked loop; lower SPAR_WORKERS");
    return memory;
}

/* Elements are held in the low bits of a uint64_t.  */

static inline uint64_t load_element(const void *place, int64_t size) {
    switch (size) {
    case 1:
        return __atomic_load_n((const uint8_t *)place, __ATOMIC_RELAXED);
    case 2:
        return __atomic_load_n((const uint16_t *)place, __ATOMIC_RELAXED);
    case 4:
        return __atomic_load_n((const uint32_t *)place, __ATOMIC_RELAXED);
    default:
        return __atomic_load_n((const uint64_t *)place, __ATOMIC_RELAXED);
    }
}

static inline void store_element(void *place, int64_t size, uint64_t value) {
    switch (size) {
    case 1:
        *(uint8_t *)place = (uint8_t)value;
        break;
    case 2:
        *(uint16_t *)place = (uint16_t)value;
        break;
    case 4:
        *(uint32_t *)place = (uint32_t)value;
        break;
    default:
        *(uint64_t *)place = value;
    }
}

static bool swap_element(void *place, int64_t size, uint64_t old, uint64_t value) {
    switch (size) {
    case 1:
        return __sync_bool_compare_and_swap((uint8_t *)place, (uint8_t)old, (uint8_t)value);
    case 2:
        return __sync_bool_compare_and_swap((uint16_t *)place, (uint16_t)old, (uint16_t)value);
    case 4:
        return __sync_bool_compare_and_swap((uint32_t *)place, (uint32_t)old, (uint32_t)value);
    default:
        return __sync_bool_compare_and_swap((uint64_t *)place, old, value);
    }
}

static uint64_t all_bits(const struct spar_update *update) {
    return UINT64_MAX >> (64 - 8 * update->size);
}

/* With this bit flipped, signed elements compare as unsigned ones.  */
static uint64_t sign_bit(const struct spar_update *update) {
    return update->is_signed ? all_bits(update) / 2 + 1 : 0;
}

static uint64_t identity_of(const struct spar_update *update) {
    switch (update->operation) {
    case SPAR_UPDATE_MULTIPLY:
        return 1;
    case SPAR_UPDATE_AND:
        return all_bits(update);
    case SPAR_UPDATE_MIN:
        return all_bits(update) ^ sign_bit(update);
    case SPAR_UPDATE_MAX:
        return sign_bit(update);
    default:
        return 0;
    }
}

static inline uint64_t combine(const struct spar_update *update, uint64_t a, uint64_t b) {
    switch (update->operation) {
    case SPAR_UPDATE_ADD:
        return a + b;
    case SPAR_UPDATE_MULTIPLY:
        return a * b;
    case SPAR_UPDATE_AND:
        return a & b;
    case SPAR_UPDATE_OR:
        return a | b;
    case SPAR_UPDATE_XOR:
        return a ^ b;
    default:
        return ((a ^ sign_bit(update)) < (b ^ sign_bit(update))) == (update->operation == SPAR_UPDATE_MIN) ? a : b;
    }
}

static void update_atomically(const struct spar_update *update, void *place, uint64_t operand) {
    for (;;) {
        uint64_t old = load_element(place, update->size), value = combine(update, old, operand);
        if (value == old || swap_element(place, update->size, old, value))
            return;
    }
}

static struct byte_range range_of(const struct spar_window *window) {
    return (struct byte_range){window->begin, window->begin + window->length};
}

/* WANTED holds the window as it is.  */
static void grow(struct spar_window *window, const struct spar_update *update, struct byte_range wanted) {
    struct spar_window larger = {.begin = wanted.begin, .length = bytes_in(wanted), .copy = allocate(bytes_in(wanted))};
    uint64_t identity = identity_of(update);
    if (identity == 0)
        memset(larger.copy, 0, larger.length);
    for (size_t offset = 0; identity != 0 && offset < larger.length; offset += update->size)
        store_element(larger.copy + offset, update->size, identity);
    if (window->length)
        memcpy(larger.copy + (window->begin - larger.begin), window->copy, window->length);
    free(window->copy);
    *window = larger;
}

/* With room to spare on the side of the miss, so that a window grows only a few times.  */
static struct byte_range range_with(const struct spar_window *window, uintptr_t address, size_t size) {
    struct byte_range wanted = bytes_hull(range_of(window), (struct byte_range){address, address + size});
    size_t spare = round_up(window->length / 2 + 1, CACHE_LINE);
    if (address == wanted.begin)
        wanted.begin -= smaller(spare, address);
    else
        wanted.end += spare;
    return wanted;
}

void spar_defer_update(struct spar_deferral *deferral, int index, uintptr_t address, size_t operand) {
    struct deferral *self = (struct deferral *)deferral;
    const struct spar_update *update = &self->updates->updates[index];
    struct spar_window *window = &deferral->windows[index];
    struct byte_range wanted = range_with(window, address, update->size);
    size_t elements = FREE_ELEMENTS + ++self->misses[index] * self->elements_per_miss;
    if (bytes_in(wanted) <= smaller(elements * update->size, LARGEST_WINDOW)) {
        grow(window, update, wanted);
        address = (uintptr_t)window->copy + (address - window->begin);
    }
    update_atomically(update, (void *)address, operand & all_bits(update));
}

void *spar_defer_all(struct spar_deferral *deferral, int index, uintptr_t address, size_t size) {
    struct spar_window *window = &deferral->windows[index];
    if (!window->copy)
        grow(window, &((struct deferral *)deferral)->updates->updates[index],
             (struct byte_range){address, address + size});
    return window->copy;
}

void spar_defer_store(struct spar_deferral *deferral, uintptr_t address, const void *value, size_t size) {
    struct deferral *self = (struct deferral *)deferral;
    struct last_store *last = NULL;
    LIST_EACH (store, &self->stores)
        if (store->place.begin == address && bytes_in(store->place) == size)
            last = store;
    if (!last) {
        last = LIST_GROW(&self->stores);
        *last = (struct last_store){.place = {address, address + size}, .value = allocate(size)};
    }
    if (last->span > self->span)
        return;
    last->span = self->span;
    last->number = self->store_count++;
    memcpy(last->value, value, size);
}

static void run_span(struct span_runner *runner, unsigned worker, void *context, uint64_t first, uint64_t end,
                     void *record) {
    struct deferring_run *run = (struct deferring_run *)runner;
    struct deferral *own = &run->deferrals[worker];
    if (!own->misses) {
        size_t count = own->updates->update_count;
        own->shown.windows =
            memset(allocate(count * sizeof(struct spar_window)), 0, count * sizeof(struct spar_window));
        own->misses = memset(allocate(count * sizeof *own->misses), 0, count * sizeof *own->misses);
    }
    own->shown.record = record;
    own->span = first;
    run_boxes(own->updates->defer, run->loop, context, first, end, &own->shown);
}

static inline void merge_elements(const struct spar_window *window, struct spar_update update) {
    uint64_t identity = identity_of(&update);
    for (size_t offset = 0; offset < window->length; offset += update.size) {
        uint64_t share = load_element(window->copy + offset, update.size);
        void *original = (void *)(window->begin + offset);
        if (share != identity)
            store_element(original, update.size, combine(&update, load_element(original, update.size), share));
    }
}

/* The commonest kinds get loops of their own.  */
static void merge_window(const struct spar_window *window, const struct spar_update *update) {
    if (update->operation == SPAR_UPDATE_ADD && update->size == sizeof(uint32_t))
        merge_elements(window, (struct spar_update){.operation = SPAR_UPDATE_ADD, .size = sizeof(uint32_t)});
    else if (update->operation == SPAR_UPDATE_ADD && update->size == sizeof(uint64_t))
        merge_elements(window, (struct spar_update){.operation = SPAR_UPDATE_ADD, .size = sizeof(uint64_t)});
    else
        merge_elements(window, *update);
}

static int in_order(const void *first, const void *second) {
    const struct last_store *a = first, *b = second;
    if (a->span != b->span)
        return a->span < b->span ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Merges the windows, and adds the stores to STORES.  */
static void finish_deferral(struct deferral *self, store_list *stores) {
    for (int64_t i = 0; self->misses && i < self->updates->update_count; i++) {
        merge_window(&self->shown.windows[i], &self->updates->updates[i]);
        free(self->shown.windows[i].copy);
    }
    LIST_EACH (store, &self->stores)
        LIST_APPEND(stores, *store);
    free(self->stores.items);
    free(self->shown.windows);
    free(self->misses);
}

void run_deferring(const struct spar_loop *loop, void *context, uint64_t iterations) {
    unsigned workers = smaller(default_workers(), iterations), threads = threads_for(loop, workers);
    struct deferring_run run = {
        .runner = {.run = run_span}, .loop = loop, .deferrals = allocate(threads * sizeof *run.deferrals)};
    for (unsigned worker = 0; worker < threads; worker++)
        run.deferrals[worker] =
            (struct deferral){.updates = loop->updates,
                              .elements_per_miss = larger(ELEMENTS_PER_MISS / workers, FEWEST_ELEMENTS_PER_MISS)};
    run_job(&run.runner, NULL, loop, context, iterations, workers);
    store_list stores = {0};
    for (unsigned worker = 0; worker < threads; worker++)
        finish_deferral(&run.deferrals[worker], &stores);
    if (stores.count)
        qsort(stores.items, stores.count, sizeof *stores.items, in_order);
    LIST_EACH (store, &stores) {
        memcpy((void *)store->place.begin, store->value, bytes_in(store->place));
        free(store->value);
    }
    free(stores.items);
    free(run.deferrals);
}
