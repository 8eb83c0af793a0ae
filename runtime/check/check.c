#include "check/check.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/wait.h"

#define LAST_STAMP (UINT64_MAX >> STAMP_SHIFT)
#define BITS_FROM(shift) (UINT64_MAX << (shift))
#define OBJECT_MASK (BITS_FROM(RELEASED_SHIFT) & ~BITS_FROM(PART_SHIFT))

static struct shadow_page no_pages[RECENT_PAGES];

_Thread_local struct check *innermost_check;

static light_lock lock; /* guards the next three */
static struct checked_loop *loops;
static unsigned site_count;
static struct check *spares; /* a shadow serves many runs, since their stamps go on rising */

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        fatal("out of memory for SPAR_CHECK");
    return memory;
}

/* The loops of a file share their sites.  The text is copied, as the file may be unloaded. */
static bool number_sites(struct checked_loop *loop, const struct spar_twins *twins) {
    for (const struct checked_loop *known = loops; known; known = known->next)
        if (strcmp(known->sites, twins->sites) == 0) {
            loop->sites = known->sites;
            loop->first_site = known->first_site;
            return true;
        }
    if (twins->site_count > MOST_SITES - site_count)
        return false;
    loop->sites = strcpy(allocate(strlen(twins->sites) + 1), twins->sites);
    loop->first_site = site_count;
    site_count += twins->site_count;
    return true;
}

static struct checked_loop *add_loop(const struct spar_twins *twins) {
    struct checked_loop *loop = allocate(sizeof *loop);
    if (!number_sites(loop, twins))
        fatal("SPAR_CHECK follows at most %d accesses in the source; build fewer files with the plugin", MOST_SITES);
    loop->twins = twins;
    loop->site_count = twins->site_count;
    for (size_t i = 0; i < twins->pair_count; i++)
        *map_at(&loop->twin_of, (uintptr_t)twins->pairs[i].function, 0) = (uintptr_t)twins->pairs[i].twin;
    loop->next = loops;
    return loops = loop;
}

struct checked_loop *find_checked_loop(const struct spar_twins *const *slot) {
    const struct spar_twins *twins = slot ? *slot : NULL;
    if (!twins)
        return NULL;
    int saved_errno = errno;
    lock_acquire(&lock);
    if (!*twins->state)
        *twins->state = add_loop(twins);
    struct checked_loop *loop = *twins->state;
    lock_release(&lock);
    errno = saved_errno;
    return loop;
}

any_function *twin_of(const struct checked_loop *loop, any_function *function) {
    size_t twin = function ? map_get(&loop->twin_of, (uintptr_t)function, 0) : 0;
    return twin ? (any_function *)twin : function;
}

const char *site_of(cell access) {
    unsigned site = (access >> SITE_SHIFT) % MOST_SITES;
    lock_acquire(&lock);
    const struct checked_loop *loop = loops;
    while (site - loop->first_site >= loop->site_count)
        loop = loop->next;
    lock_release(&lock);
    const char *line = loop->sites;
    for (unsigned i = loop->first_site; i < site; i++)
        line = strchr(line, '\n') + 1;
    return line;
}

static void pop_check(void) {
    struct check *check = innermost_check;
    settle_pending_stores(check);
    innermost_check = check->outer;
    lock_acquire(&lock);
    check->outer = spares;
    spares = check;
    lock_release(&lock);
}

static void forget_synchronization(struct check *check) {
    check->acquired = 0;
    check->claims.count = 0;
    check->log.count = check->sealed = 0;
    memset(check->released, 0, sizeof check->released);
}

struct check *check_begin(struct checked_loop *loop, void *stack_top, bool is_stream) {
    /* A longjmp has left these. */
    while (innermost_check && innermost_check->stack_top <= (uintptr_t)stack_top)
        pop_check();
    lock_acquire(&lock);
    struct check *check = spares;
    if (check)
        spares = check->outer;
    lock_release(&lock);
    int saved_errno = errno;
    if (!check)
        check = allocate(sizeof *check);
    errno = saved_errno;

    check->outer = innermost_check;
    if (check->outer)
        settle_pending_stores(check->outer);
    check->loop = loop;
    check->first_site = loop->first_site << SITE_SHIFT;
    check->keeps_log = loop->twins->synchronizes;
    check->is_simple = !is_stream && !check->keeps_log;
    check->only_stores = check->is_simple && !loop->twins->follows_reads;
    for (struct check *outer = check->outer; outer && check->keeps_log; outer = outer->outer) {
        outer->keeps_log = true;
        outer->is_simple = outer->only_stores = false;
    }
    check->read_mask = OBJECT_MASK;
    check->shortcuts = check->outer ? no_pages : check->shadow.recent;
    check->counts = NULL;
    check->stamp_of_first = check->stamp + 1;
    check->first = (check->stamp + 1) << STAMP_SHIFT;
    check->window = check->in_order_from = UINT64_MAX;
    check->ordered_parts = 0;
    check->stack_top = (uintptr_t)stack_top;
    check->own.count = 0;
    check->object_count = 0;
    forget_synchronization(check);
    return innermost_check = check;
}

void check_end(struct check *check) {
    while (innermost_check != check)
        pop_check();
    pop_check();
}

/* Clashes across this point go unseen. */
static void restart_stamps(struct check *check) {
    settle_pending_stores(check);
    shadow_clear(&check->shadow);
    check->stamp_of_first -= check->stamp;
    check->stamp = 0;
    check->first = (cell)1 << STAMP_SHIFT;
}

void check_next_item(struct check *check) {
    if (check->stamp == LAST_STAMP)
        restart_stamps(check);
    check->tag = check->item = ++check->stamp << STAMP_SHIFT;
    if (check->stamp - check->stamp_of_first >= check->in_order_from)
        check->first = check->item;
    else if (check->stamp - (check->first >> STAMP_SHIFT) >= check->window)
        check->first += (cell)1 << STAMP_SHIFT;
    forget_synchronization(check);
}

void spar_check_iteration(void) {
    struct check *check = innermost_check;
    if (check->is_simple && check->stamp < LAST_STAMP)
        check->tag = check->item = ++check->stamp << STAMP_SHIFT;
    else
        check_next_item(check);
}

any_function *spar_check_callee(any_function *function, unsigned how) {
    any_function *twin = twin_of(innermost_check->loop, function);
    if (twin == function)
        spar_check_synchronize(NULL, how);
    return twin;
}

void check_enter_part(struct check *check, unsigned part, uint64_t ordered_parts) {
    assert(part < MOST_PARTS);
    check->tag = check->item | (cell)part << PART_SHIFT;
    check->ordered_parts = ordered_parts;
    check->read_mask = BITS_FROM(RELEASED_SHIFT) & ~(ordered_parts >> part & 1 ? 0 : BITS_FROM(STAMP_SHIFT));
}

void check_add_claim(struct check *check, uintptr_t address, size_t size) {
    int saved_errno = errno;
    LIST_APPEND(&check->claims, (struct byte_span){.address = address, .size = size});
    errno = saved_errno;
}

void check_add_own(struct check *check, const void *address, size_t size) {
    int saved_errno = errno;
    LIST_APPEND(&check->own, (struct byte_span){.address = (uintptr_t)address, .size = size});
    errno = saved_errno;
}
