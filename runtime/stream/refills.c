/* Copies lie one after another in *chunks*.  Items end in about the order in which they start, so the oldest chunk is the next
   to be free.  Only the source comes here. */
#include "stream/refills.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "check/check.h"
#include "core/fatal.h"
#include "core/peek.h"
#include "core/prefetch.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "marshal/heap.h"
#include "marshal/statics.h"
#include "stream/flow.h"
#include "stream/pace.h"
#include "stream/turn.h"
#include "summaries/outside.h"

enum { CHUNK_BYTES = 32 << 10, LARGEST_ALIGNMENT = 64, PREFETCH_BYTES = 2 << 10 };

/* Less than the first is copied sooner than the source could wait for an item. */
enum { LEAST_LENT_BYTES = 256 << 10, COPIED_BYTES_PER_NANOSECOND = 16 };

struct chunk {
    STAILQ_ENTRY(chunk) link;
    uint64_t last_item;
    size_t size, used;
    char *bytes;
};

struct copy {
    char *original, *copy;
    size_t bytes;
};

struct refills {
    STAILQ_HEAD(chunk_queue, chunk) chunks; /* the oldest first */
    struct chunk *newest;
    uint64_t item;
    LIST_OF(struct copy) copies; /* of that item */
    bool keeps_original;         /* some item has got no copy of an object */
};

static struct refills *refills_for_item(struct call *source) {
    struct run *run = source->run;
    if (!run->refills) {
        run->refills = calloc(1, sizeof *run->refills);
        if (!run->refills)
            fatal("out of memory");
        STAILQ_INIT(&run->refills->chunks);
    }
    uint64_t item = item_in_hand(source);
    if (run->refills->item != item)
        run->refills->copies.count = 0;
    run->refills->item = item;
    return run->refills;
}

static bool is_free(struct run *run, const struct chunk *chunk) {
    if (!run->stream->unordered)
        return chunk->last_item < __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE);
    lock_acquire(&run->lock);
    bool has_ended = chunk->last_item < oldest_item(run);
    lock_release(&run->lock);
    return has_ended;
}

static void free_chunk(struct chunk *chunk) {
    free(chunk->bytes);
    free(chunk);
}

static struct chunk *take_chunk(struct run *run, size_t size) {
    struct refills *refills = run->refills;
    for (struct chunk *oldest; (oldest = STAILQ_FIRST(&refills->chunks)) && is_free(run, oldest);) {
        STAILQ_REMOVE_HEAD(&refills->chunks, link);
        if (oldest->size >= size && oldest->size / 2 <= size)
            return oldest;
        free_chunk(oldest);
    }
    int saved_errno = errno;
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk || !(chunk->bytes = malloc(size)))
        fatal("%s: out of memory for an item's copy of %zu bytes", run->stream->where, size);
    chunk->size = size;
    errno = saved_errno;
    return chunk;
}

/* Another core has read these bytes last, and a store that waits for it holds up all later ones. */
static void prefetch_ahead(const struct chunk *chunk, size_t bytes) {
    size_t first = chunk->used + PREFETCH_BYTES - smaller(bytes, PREFETCH_BYTES);
    for (size_t offset = first; offset < smaller(chunk->used + PREFETCH_BYTES, chunk->size); offset += CACHE_LINE)
        prefetch_for_writing(chunk->bytes + offset);
}

/* The copy is aligned as the original is.  What goes to another rank takes its whole chunk along. */
static char *allocate(struct run *run, const char *original, size_t bytes) {
    struct refills *refills = run->refills;
    struct chunk *chunk = refills->newest;
    size_t room = bytes + LARGEST_ALIGNMENT;
    if (!chunk || chunk->size - chunk->used < room || run->executor) {
        chunk = refills->newest = take_chunk(run, run->executor ? room : larger(room, CHUNK_BYTES));
        chunk->used = 0;
        STAILQ_INSERT_TAIL(&refills->chunks, chunk, link);
    }
    char *start = chunk->bytes + chunk->used;
    start += (size_t)(original - start) % LARGEST_ALIGNMENT;
    chunk->used = (size_t)(start - chunk->bytes) + bytes;
    chunk->last_item = refills->item;
    prefetch_ahead(chunk, room);
    return start;
}

static size_t meaningful_bytes(const char *start, size_t bytes, size_t flags) {
    const char *newline = flags & SPAR_COPIES_LINE ? memchr(start, '\n', bytes) : NULL;
    return newline ? smaller(bytes, (size_t)(newline - start) + 2) : bytes;
}

static void fill(struct refills *refills, char *copy, char *original, size_t bytes, size_t filled) {
    if (innermost_check)
        spar_check_forget(copy, bytes);
    LIST_APPEND(&refills->copies, ((struct copy){.original = original, .copy = copy, .bytes = bytes}));
    memcpy(copy, original, filled);
}

void spar_item_copy_variable(void *copy, void *original, size_t bytes, size_t flags) {
    fill(refills_for_item(current_call), copy, original, bytes, meaningful_bytes(original, bytes, flags));
}

void spar_item_has_copy(void *copy, void *original, size_t bytes) {
    struct refills *refills = refills_for_item(current_call);
    LIST_APPEND(&refills->copies, ((struct copy){.original = original, .copy = copy, .bytes = bytes}));
}

static bool find_object(const char *pointer, struct copy *found) {
    struct heap_block block;
    if (find_live_block((uintptr_t)pointer, &block)) {
        *found = (struct copy){.original = block.start, .bytes = block.size};
        return true;
    }
    struct variable variable;
    if (!find_static_variable((uintptr_t)pointer, &variable))
        return false;
    *found = (struct copy){.original = (char *)variable.start, .bytes = variable.end - variable.start};
    return variable.end;
}

/* The item keeps the original, so no other may start before it has ended. */
static void go_in_order(struct call *source, const char *name) {
    struct run *run = source->run;
    lock_acquire(&run->lock);
    bool is_news = run->limits.most_in_flight > 1;
    run->limits.most_in_flight = 1;
    __atomic_store_n(&source->cursor.end, NULL, __ATOMIC_RELAXED);
    lock_release(&run->lock);
    static atomic_bool has_explained;
    if (is_news && !atomic_exchange(&has_explained, true))
        notice("%s: items run in order, because nothing says how long the buffer behind '%s' is; add copy(%s[COUNT])",
               run->stream->where, name, name);
}

/* A buffer that has grown for one large item stays large.  If copying it would take longer than the item's work, the item
   gets the original, and the source waits for it. */
static bool lend(struct call *source, size_t bytes) {
    struct run *run = source->run;
    if (bytes < LEAST_LENT_BYTES || run->executor)
        return false;
    lock_acquire(&run->lock);
    if (run->limits.worker_slots == 1 ||
        (run->retired && (float)bytes / COPIED_BYTES_PER_NANOSECOND > pace_cost_after_source(run))) {
        run->has_lent_buffer = true;
        __atomic_store_n(&source->cursor.end, NULL, __ATOMIC_RELAXED);
    }
    bool lends = run->has_lent_buffer;
    lock_release(&run->lock);
    return lends;
}

/* A pointer just past one object may be the start of another.  Variables that the compiler sees have been copied whole. */
static bool starts_object(const char *place, size_t flags) {
    struct heap_block block;
    if (flags & SPAR_COPY_IS_DERIVED)
        return false;
    if (find_live_block((uintptr_t)place, &block))
        return block.start == place;
    struct variable variable;
    return flags >> SPAR_GUESSES_SHIFT && find_static_variable((uintptr_t)place, &variable) &&
           variable.start == (uintptr_t)place;
}

static char *find_copy(const struct refills *refills, char *place, size_t bytes, size_t flags) {
    char *at_end = NULL, *at_start = NULL;
    LIST_EACH (known, &refills->copies) {
        if (place >= known->copy && place < known->copy + known->bytes)
            return place;
        if (place < known->original || place + bytes > known->original + known->bytes)
            continue;
        char *found = known->copy + (place - known->original);
        if (place == known->original + known->bytes)
            at_end = found;
        else if (place == known->original && flags & SPAR_COPY_IS_PAST_START)
            at_start = found;
        else
            return found;
    }
    return at_end && !starts_object(place, flags) ? at_end : at_start;
}

static bool is_wrong_guess(size_t flags) {
    size_t guesses = flags >> SPAR_GUESSES_SHIFT;
    return guesses && !(guesses & outside_effects_of(current_call->run->stream->assumptions)->refilled);
}

void *spar_item_copy(void *pointer, size_t bytes, size_t flags, const char *name) {
    if (is_wrong_guess(flags))
        return pointer;
    struct call *source = current_call;
    struct refills *refills = refills_for_item(source);
    char *place = pointer;
    if (!place)
        return NULL;
    char *known = find_copy(refills, place, bytes == SIZE_MAX ? 0 : bytes, flags);
    if (known || flags & SPAR_COPY_IS_LIMIT)
        return known ? known : place;
    struct copy made = {.original = place, .bytes = bytes};
    if (bytes > PTRDIFF_MAX && bytes != SIZE_MAX)
        fatal("%s: the length of '%s' in the clause copy is negative", source->run->stream->where, name);
    if (bytes == SIZE_MAX && !find_object(place, &made)) {
        if (!(flags & SPAR_MAY_BE_CONSTANT && start_of_static((uintptr_t)place))) {
            go_in_order(source, name);
            refills->keeps_original = true;
        }
        return place;
    }
    size_t before = (size_t)(place - made.original);
    size_t filled = bytes == SIZE_MAX ? before + meaningful_bytes(place, made.bytes - before, flags) : made.bytes;
    if (!(flags & SPAR_COPY_HAS_MEMBERS) && lend(source, filled))
        return place;
    size_t room = flags & SPAR_COPY_IS_WRITTEN ? made.bytes : filled;
    char *copy = allocate(source->run, made.original, room);
    fill(refills, copy, made.original, room, filled);
    return copy + before;
}

static bool is_in_copy(const struct refills *refills, const char *place) {
    LIST_EACH (known, &refills->copies)
        if (place >= known->copy && place < known->copy + known->bytes)
            return true;
    return false;
}

void *spar_item_copy_member(void *holder, size_t offset, size_t bytes, size_t flags, const char *name) {
    if (!holder)
        return NULL;
    void *pointer;
    memcpy(&pointer, (char *)holder + offset, sizeof pointer);
    struct refills *refills = refills_for_item(current_call);
    if (is_wrong_guess(flags) || (refills->keeps_original && !is_in_copy(refills, holder)))
        return pointer; /* the source goes on with this holder */
    pointer = spar_item_copy(pointer, bytes, flags, name);
    memcpy((char *)holder + offset, &pointer, sizeof pointer);
    return pointer;
}

void refills_reuse(struct refills *refills) {
    refills->copies.count = 0;
    for (struct chunk *oldest; (oldest = STAILQ_FIRST(&refills->chunks)) != refills->newest;) {
        STAILQ_REMOVE_HEAD(&refills->chunks, link);
        free_chunk(oldest);
    }
    if (refills->newest)
        refills->newest->used = 0;
}

void refills_destroy(struct refills *refills) {
    if (!refills)
        return;
    for (struct chunk *oldest; (oldest = STAILQ_FIRST(&refills->chunks));) {
        STAILQ_REMOVE_HEAD(&refills->chunks, link);
        free_chunk(oldest);
    }
    free(refills->copies.items);
    free(refills);
}
