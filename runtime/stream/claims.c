#include "stream/claims.h"

#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "stream/checked-run.h"
#include "core/regions.h"
#include "stream/turn.h"
#include "stream/pace.h"
#include "summaries/loaded.h"
#include "core/settings.h"

/* An item with more blockers waits for every item up to the further ones. */
enum { MOST_BLOCKERS = 3 };

/* A claim is filed under the cell in which it starts.  Cells of level n have 2^n bytes, and a claim takes the lowest
   level whose cells are as large as itself, so it ends in that cell or the next. */
enum { LOWEST_LEVEL = 4, LEVEL_STEP = 2, LEVELS = 64, MOST_CELLS_SEARCHED = 16, FIRST_CAPACITY = 64 };

/* To wait in the middle of a stage takes a thread, and about this long.  It pays if few items must, or if they are slow. */
enum { WAIT_NANOSECONDS = 50000 };
#define MOST_WAITING_SHARE 0.05f

struct item {
    uint64_t number; /* from 1 */
    unsigned slot;
};

/* A slot's state is the number of its item while that holds claims, and otherwise 0.  Most items wait for nothing, so
   their states alone go from core to core. */
#define HAS_WAITS (UINT64_C(1) << 63)

/* Of an item whose state says HAS_WAITS. */
struct waits {
    uint64_t awaited; /* all items up to this number hold it back */
    bool has_waited;
    unsigned blocker_count; /* and so do these */
    unsigned blocker_slots[MOST_BLOCKERS];
    uint64_t blocker_numbers[MOST_BLOCKERS];
};

struct claim {
    uint64_t previous; /* the serial number of the claim before it in its bucket */
    struct item item;
    bool writes;
    unsigned serial_part; /* see SPAR_CLAIM_SERIAL_SHIFT */
    struct region region;
};

struct level {
    uintptr_t low, high; /* around all its claims so far */
};

struct claims {
    _Atomic uint64_t *states; /* these two by slot */
    struct waits *waits;

    /* An item that never comes to spar_item_await_claims ends before those that hold it back, so it cannot stand for them. */
    bool may_skip_waits;
    atomic_bool are_due_at_start; /* of the part, since some are for a call that does not wait by itself */

    char padding[2 * CACHE_LINE]; /* the scheduler reads what comes before */
    struct item last_item;
    const char *last_frame;
    uint64_t last_holder; /* the number of the last item whose state was set */

    /* Claims are numbered from 1 as they come, and kept in a ring. */
    struct claim *log;
    uint64_t oldest, next;
    size_t capacity;   /* a power of two */
    uint64_t *buckets; /* the newest claim in each: `capacity` for reads, then as many for writes */
    uint64_t used_levels[2];
    struct level levels[2][LEVELS];

    _Atomic uint64_t late_waits; /* items that something held back when they came there */

    struct claims *early; /* the source's own; null until it makes one */
};

static void *zeroed(size_t count, size_t size) {
    int saved_errno = errno;
    void *block = calloc(count, size);
    if (!block)
        fatal("out of memory for the addresses that a stream's items use; lower its window");
    errno = saved_errno;
    return block;
}

struct claims *claims_create(const struct run *run) {
    struct claims *claims = zeroed(1, sizeof *claims);
    claims->states = zeroed(run->limits.most_window, sizeof *claims->states);
    claims->waits = zeroed(run->limits.most_window, sizeof *claims->waits);
    claims->may_skip_waits = run->stream->awaits_claims_itself;
    claims->oldest = 1;
    claims->next = 1;
    return claims;
}

void claims_destroy(struct claims *claims) {
    if (!claims)
        return;
    claims_destroy(claims->early);
    free(claims->states);
    free(claims->waits);
    free(claims->log);
    free(claims->buckets);
    free(claims);
}

/* If it does not, all that it did is visible. */
static bool holds_claims(const struct claims *claims, struct item item) {
    bool holds = (atomic_load_explicit(&claims->states[item.slot], memory_order_acquire) & ~HAS_WAITS) == item.number;
    if (!holds)
        announce_acquire(&claims->states[item.slot]);
    return holds;
}

static struct waits *waits_of(const struct claims *claims, unsigned slot) {
    return atomic_load_explicit(&claims->states[slot], memory_order_relaxed) & HAS_WAITS ? &claims->waits[slot] : NULL;
}

/* The log */

static struct claim *claim_at(const struct claims *claims, uint64_t serial) {
    return &claims->log[serial & (claims->capacity - 1)];
}

static unsigned level_of(const struct region *region) {
    size_t last = (region->high - region->low - 1) | ((1 << LOWEST_LEVEL) - 1);
    unsigned bits = 8 * sizeof(long) - (unsigned)__builtin_clzl(last);
    return MIN(roundup(bits, LEVEL_STEP), 8 * sizeof(uintptr_t) - LEVEL_STEP);
}

static uint64_t *bucket_of(const struct claims *claims, bool writes, unsigned level, uintptr_t cell) {
    uint64_t hash = (cell + ((uint64_t)level << 56)) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &claims->buckets[writes * claims->capacity + (hash & (claims->capacity - 1))];
}

static void file_claim(struct claims *claims, uint64_t serial) {
    struct claim *claim = claim_at(claims, serial);
    unsigned level = level_of(&claim->region);
    uint64_t *bucket = bucket_of(claims, claim->writes, level, claim->region.low >> level);
    claim->previous = *bucket;
    *bucket = serial;
    struct level *filed = &claims->levels[claim->writes][level];
    filed->low = filed->high ? MIN(filed->low, claim->region.low) : claim->region.low;
    filed->high = MAX(filed->high, claim->region.high);
    claims->used_levels[claim->writes] |= UINT64_C(1) << level;
}

static void grow_log(struct claims *claims) {
    struct claim *old_log = claims->log;
    size_t old_capacity = claims->capacity;
    claims->capacity = MAX(2 * old_capacity, FIRST_CAPACITY);
    claims->log = zeroed(claims->capacity, sizeof *claims->log);
    free(claims->buckets);
    claims->buckets = zeroed(2 * claims->capacity, sizeof *claims->buckets);
    for (uint64_t serial = claims->oldest; serial < claims->next; serial++) {
        *claim_at(claims, serial) = old_log[serial & (old_capacity - 1)];
        file_claim(claims, serial);
    }
    free(old_log);
}

/* Behind a slow item of an unordered stream, the claims that are over must not pile up. */
static void drop_released_claims(struct claims *claims) {
    uint64_t end = claims->next;
    for (uint64_t serial = claims->oldest; serial < end; serial++)
        if (holds_claims(claims, claim_at(claims, serial)->item)) {
            *claim_at(claims, claims->next) = *claim_at(claims, serial);
            file_claim(claims, claims->next++);
        }
    claims->oldest = end;
}

static void make_room(struct claims *claims, const struct run *run) {
    uint64_t retired = run->stream->unordered ? 0 : __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE);
    for (size_t step = claims->capacity; step; step /= 2)
        if (claims->oldest + step <= claims->next &&
            claim_at(claims, claims->oldest + step - 1)->item.number <= retired)
            claims->oldest += step;
    if (run->stream->unordered)
        drop_released_claims(claims);
    if (claims->next - claims->oldest >= claims->capacity / 2)
        grow_log(claims);
}

/* Finding the blockers */

struct search {
    const struct claims *claims;
    const struct region *region;
    bool writes, waits_at_once, is_unordered;
    unsigned serial_part;
    struct item own;
    uint64_t awaited;
};

static struct waits *begin_waits(const struct claims *claims, struct item item) {
    if (!waits_of(claims, item.slot)) {
        claims->waits[item.slot] = (struct waits){0};
        atomic_store_explicit(&claims->states[item.slot], item.number | HAS_WAITS, memory_order_relaxed);
    }
    return &claims->waits[item.slot];
}

static void add_blocker(struct search *search, struct item blocker) {
    struct waits *waits = search->waits_at_once ? NULL : begin_waits(search->claims, search->own);
    for (unsigned i = 0; waits && i < waits->blocker_count; i++)
        if (waits->blocker_numbers[i] == blocker.number)
            return;
    if (!waits || waits->blocker_count == MOST_BLOCKERS) {
        search->awaited = MAX(search->awaited, blocker.number);
        return;
    }
    waits->blocker_slots[waits->blocker_count] = blocker.slot;
    waits->blocker_numbers[waits->blocker_count] = blocker.number;
    waits->blocker_count++;
}

/* Returns whether older claims can still matter.  A write of all these bytes comes after them.  A serial part keeps its
   own accesses apart with no waits, but in an unordered stream it does not keep their order. */
static bool examine(struct search *search, const struct claim *claim) {
    const struct region *region = &claim->region;
    if (claim->item.number <= search->awaited)
        return false;
    if (region->high <= search->region->low || !regions_meet(region, search->region) ||
        claim->item.number == search->own.number)
        return true;
    bool is_of_same_part = claim->serial_part && claim->serial_part == search->serial_part;
    if (search->claims->may_skip_waits)
        search->awaited = claim->item.number;
    else if (!is_of_same_part && holds_claims(search->claims, claim->item))
        add_blocker(search, claim->item);
    if (search->is_unordered && claim->serial_part && (!is_of_same_part || waits_of(search->claims, claim->item.slot)))
        return true;
    return !claim->writes || region->gap_count || region->low > search->region->low ||
           region->high < search->region->high;
}

static void search_log(struct search *search) {
    const struct claims *claims = search->claims;
    for (uint64_t serial = claims->next; serial-- > claims->oldest;) {
        const struct claim *claim = claim_at(claims, serial);
        if ((claim->writes || search->writes) && !examine(search, claim))
            return;
    }
}

/* Returns false if the region has too many cells at some level. */
static bool search_cells(struct search *search, bool among_writes) {
    const struct claims *claims = search->claims;
    for (uint64_t left = claims->used_levels[among_writes]; left; left &= left - 1) {
        unsigned level = (unsigned)__builtin_ctzll(left);
        const struct level *filed = &claims->levels[among_writes][level];
        if (search->region->high <= filed->low || search->region->low >= filed->high)
            continue;
        uintptr_t first = MAX(search->region->low >> level, 1) - 1, last = (search->region->high - 1) >> level;
        if (last - first >= MOST_CELLS_SEARCHED)
            return false;
        for (uintptr_t cell = first; cell <= last; cell++) {
            uint64_t serial = *bucket_of(claims, among_writes, level, cell);
            while (serial >= claims->oldest && examine(search, claim_at(claims, serial)))
                serial = claim_at(claims, serial)->previous;
        }
    }
    return true;
}

static void find_blockers(struct search *search) {
    if (!search_cells(search, true) || (search->writes && !search_cells(search, false)))
        search_log(search);
}

static bool is_held_for_ever(struct call *call, uint64_t count) {
    return count && wait_for_items(call, count, "memory that items share", FOREVER) == TURN_NEVER_COMES;
}

static void await_items(struct call *call, uint64_t count) {
    if (is_held_for_ever(call, count))
        abandon_item();
}

static void await_blockers(struct call *call) {
    struct claims *claims = call->run->claims;
    struct waits *waits = waits_of(claims, (unsigned)(item_in_hand(call) - call->item_of_first_slot));
    if (!waits || waits->has_waited)
        return;
    waits->has_waited = true;
    atomic_fetch_add_explicit(&claims->late_waits, 1, memory_order_relaxed);
    if (!call->may_be_blocked || !is_held_for_ever(call, MIN(waits->awaited, call->first_item)))
        return;
    /* A plain access cannot be skipped.  So the item makes it last of all, like any item that has run ahead. */
    if (!may_run_on())
        abandon_item();
    await_earlier_calls(call);
}

void spar_item_await_claims(void) {
    for (struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run->claims && call != &call->run->source && call->part + 1 == call->run->stream->first_claimed_part)
            await_blockers(call);
}

/* It is mostly the last one or the next, which saves a division. */
static struct item claiming_item(struct claims *claims, const struct call *call) {
    const char *frame = __atomic_load_n(&call->cursor.frame, __ATOMIC_RELAXED);
    unsigned slot = claims->last_item.slot;
    if (claims->last_frame && frame == claims->last_frame + call->run->stride)
        slot++;
    else if (frame != claims->last_frame)
        slot = (unsigned)(item_in_hand(call) - call->item_of_first_slot);
    claims->last_frame = frame;
    claims->last_item = (struct item){.number = call->item_of_first_slot + slot + 1, .slot = slot};
    return claims->last_item;
}

/* Nothing releases these, so each holds until its item is done. */
static struct claims *early_claims(const struct run *run) {
    if (!run->claims->early) {
        run->claims->early = claims_create(run);
        run->claims->early->may_skip_waits = true;
    }
    return run->claims->early;
}

void spar_item_claim(size_t start, ptrdiff_t bytes, const struct spar_step *steps, size_t flags) {
    struct call *call = current_call;
    struct claims *claims = call->run->claims;
    if (!claims) {
        note_checked_claim(call->run->stream, start, bytes, steps);
        return;
    }
    if (flags & SPAR_CLAIM_EARLY)
        claims = early_claims(call->run);
    if (claims->next - claims->oldest == claims->capacity)
        make_room(claims, call->run);
    struct claim *claim = claim_at(claims, claims->next);
    if (!region_of(start, bytes, steps, &claim->region))
        return;
    claim->item = claiming_item(claims, call);
    claim->writes = flags & SPAR_CLAIM_WRITES;
    claim->serial_part = (unsigned)(flags >> SPAR_CLAIM_SERIAL_SHIFT);
    struct search search = {.claims = claims,
                            .region = &claim->region,
                            .writes = claim->writes,
                            .waits_at_once = flags & SPAR_CLAIM_AT_ONCE,
                            .is_unordered = call->run->stream->unordered,
                            .serial_part = claim->serial_part,
                            .own = claim->item};
    if (!search.waits_at_once && claims->last_holder != search.own.number) {
        claims->last_holder = search.own.number;
        atomic_store_explicit(&claims->states[search.own.slot], search.own.number, memory_order_relaxed);
    }
    find_blockers(&search);
    if (search.waits_at_once) {
        await_items(call, search.awaited);
        return;
    }
    if (flags & SPAR_CLAIM_EARLY) {
        await_items(call, search.awaited);
    } else if (search.awaited) {
        struct waits *waits = begin_waits(claims, search.own);
        waits->awaited = MAX(waits->awaited, search.awaited);
    }
    file_claim(claims, claims->next++);
}

enum reach_state { REACH_UNKNOWN, REACH_SOUGHT, REACH_KNOWN };

void spar_item_claim_for(struct spar_callee_reach *callee, size_t start, size_t flags) {
    if (!current_call->run->claims && !checks_loops())
        return;
    /* Of the threads that come at once, one finds the answer. */
    if (__atomic_load_n(&callee->state, __ATOMIC_ACQUIRE) != REACH_KNOWN) {
        size_t state = REACH_UNKNOWN;
        bool is_first = __atomic_compare_exchange_n(&callee->state, &state, REACH_SOUGHT, false, __ATOMIC_ACQUIRE,
                                                    __ATOMIC_ACQUIRE);
        while (!is_first && __atomic_load_n(&callee->state, __ATOMIC_ACQUIRE) != REACH_KNOWN)
            sched_yield();
        if (is_first) {
            find_loaded_reach(callee);
            __atomic_store_n(&callee->state, REACH_KNOWN, __ATOMIC_RELEASE);
        }
    }
    struct spar_byte_range read = callee->read, written = callee->written;
    if (start < LOWEST_ADDRESS)
        return;
    if (written.low < written.high)
        spar_item_claim(start + (size_t)written.low, written.high - written.low, NULL, flags | SPAR_CLAIM_WRITES);
    if (read.low < read.high && (read.low < written.low || read.high > written.high))
        spar_item_claim(start + (size_t)read.low, read.high - read.low, NULL, flags & ~(size_t)SPAR_CLAIM_WRITES);
}

/* The scheduler */

/* The first item that has not passed the last part with claims; or 0, if that is not known. */
static uint64_t oldest_holder(const struct run *run) {
    if (run->executor && run->executor->calls)
        return 0;
    uint64_t oldest = run->produced;
    for (size_t i = 0; i < run->stream->last_claimed_part; i++)
        if (run->part_states[i].queue.length)
            oldest = MIN(oldest, run->part_states[i].queue.spans[0].first);
    for (unsigned i = 0; i <= run->worker_slots_used; i++) {
        bool is_relief = i == run->worker_slots_used;
        const struct call *call = &run->worker_slots[is_relief ? run->limits.worker_slots : i];
        if ((!is_relief || run->turns.has_relief_slot) && call->span.count &&
            call->part < run->stream->last_claimed_part)
            oldest = MIN(oldest, call->span.first);
    }
    return oldest;
}

/* Whether the item waits for any that is before number `first`. */
static bool is_blocked(const struct run *run, unsigned slot, uint64_t first) {
    const struct waits *waits = waits_of(run->claims, slot);
    if (!waits)
        return false;
    uint64_t awaited = MIN(waits->awaited, first);
    if (awaited > (run->stream->unordered ? 0 : run->retired) && oldest_holder(run) < awaited)
        return true;
    for (unsigned i = 0; i < waits->blocker_count; i++) {
        struct item blocker = {.number = waits->blocker_numbers[i], .slot = waits->blocker_slots[i]};
        if (blocker.number <= first && holds_claims(run->claims, blocker))
            return true;
    }
    return false;
}

void claims_are_due_at_start(struct claims *claims) {
    if (claims && !claims->are_due_at_start)
        claims->are_due_at_start = true;
}

bool claims_can_wait(const struct run *run) {
    if (!run->stream->awaits_claims_itself || run->claims->are_due_at_start)
        return false;
    const struct meter *meter = &run->part_states[run->stream->first_claimed_part - 1].meter;
    float waits = (float)atomic_load_explicit(&run->claims->late_waits, memory_order_relaxed);
    if (!meter->items || item_cost(meter) >= WAIT_NANOSECONDS)
        return true;
    return waits * WAIT_NANOSECONDS <= MOST_WAITING_SHARE * item_cost(meter) * (float)run->retired;
}

unsigned claims_allow(const struct run *run, struct span items, bool in_order) {
    assert(lock_is_held(&run->lock));
    in_order &= run->stream->first_claimed_part == run->stream->last_claimed_part;
    unsigned count = 0;
    while (count < items.count && !is_blocked(run, items.slot + count, items.first + (in_order ? 0 : count)))
        count++;
    return count;
}

void claims_release(struct claims *claims, struct span items) {
    for (_Atomic uint64_t *state = &claims->states[items.slot]; items.count--; state++) {
        announce_release(state);
        atomic_store_explicit(state, 0, memory_order_release);
    }
}

void claims_clear(struct claims *claims) {
    claims_release(claims, (struct span){.count = 1});
    claims->oldest = claims->next;
    claims->last_holder = 0;
    if (claims->early)
        claims_clear(claims->early);
}
