/* SPAR_CHECK=1: one checked run of a marked loop or a stream.

   The run goes in order on the calling thread, through the twins of spar/abi-check.h.  Each iteration or item has a
   stamp, and the shadow has the stamps of the last write and of an earlier read of each granule.  An access clashes with
   one of those unless something would order the two in a parallel run.

   check.c begins and ends runs; accesses.c has the hooks; report.c writes the message. */
#ifndef SPAR_CHECK_CHECK_H
#define SPAR_CHECK_CHECK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "check/shadow.h"
#include "spar/abi-check.h"

/* A cell's fields, from the lowest: whether it is a write's; the site; the objects that the item has released since;
   the stream's part; the stamp.  So cells compare as their stamps do. */
enum { SITE_SHIFT = 1, RELEASED_SHIFT = 20, PART_SHIFT = 28, STAMP_SHIFT = 34 };
enum { CELL_WRITES = 1, MOST_SITES = 1 << (RELEASED_SHIFT - SITE_SHIFT), MOST_PARTS = 1 << (STAMP_SHIFT - PART_SHIFT) };

/* The bits for released objects.  Those past the last that can be told apart share its bit. */
enum { DISTINCT_OBJECTS = 6, UNSEEN_LOCK = DISTINCT_OBJECTS, LIBRARY_MEMORY, OBJECT_BITS };

typedef void any_function(void);

struct byte_span {
    uintptr_t address;
    size_t size;
};

/* A store whose cell is on its way from memory.  Scattered stores would otherwise wait for their cells one by one. */
struct pending_store {
    cell *place, value; /* `place` is null if there is none */
    uintptr_t address;
    unsigned size, how;
};

enum { PENDING_STORES = 16 };

/* What lasts from one run of a loop to the next. */
struct checked_loop {
    const struct spar_twins *twins;
    struct map twin_of;
    const char *sites;
    unsigned first_site, site_count; /* sites are numbered through the whole process */
    atomic_bool has_clashed;
    void *_Atomic stream; /* see stream/checked-run.c */
    struct checked_loop *next;
};

struct check {
    cell first;     /* cells below this are of earlier runs, or of items that have left the window */
    cell item;      /* and those from this up are the current item's */
    cell tag;       /* what an access by the current part stores, less its site */
    cell read_mask; /* a read's cell stands for the current read too, if it agrees with `tag` in these bits */
    struct shadow_page *shortcuts; /* the shadow's recent pages; or, inside another run, a table with none */
    unsigned first_site;           /* the loop's, shifted as in a cell */
    bool is_simple;                /* a marked loop in which nothing synchronises */
    bool only_stores;              /* a simple one that follows no reads; see pending_store */
    bool keeps_log;
    struct check *outer; /* the run in which this one's thread called it; or the next spare */

    struct checked_loop *loop;
    const char *file; /* with the line, for a stream */
    long line;
    const uint64_t *counts; /* of a marked loop's levels; null for a stream */
    unsigned dimensions;
    uint64_t stamp;
    int64_t stamp_of_first; /* of iteration 0 */
    uint64_t window;        /* items that are so far apart do not overlap */
    uint64_t in_order_from; /* nor does an item from this number on */
    uint64_t ordered_parts; /* those of earlier items that cannot overlap the current part */
    void *owner;            /* for the use of whoever began the run */

    uintptr_t stack_top;
    LIST_OF(struct byte_span) own;    /* memory of which a parallel run has one for each item or worker */
    LIST_OF(struct byte_span) claims; /* the current item's; see spar/abi-claims.h */

    const void *objects[DISTINCT_OBJECTS];
    unsigned object_count;
    unsigned acquired;             /* by the current item, as bits */
    LIST_OF(struct byte_span) log; /* the granules whose cells it has set */
    size_t released[OBJECT_BITS];  /* how many of those have each bit */
    size_t sealed;                 /* and how many have any */

    const void *saved_from; /* see spar_check_will_write */
    LIST_OF(char) saved;
    bool has_pending;
    unsigned oldest_pending;
    struct pending_store pending[PENDING_STORES];
    struct shadow shadow;
};

extern __attribute__((visibility("hidden"), tls_model("initial-exec"))) _Thread_local struct check *innermost_check;

/* Null if there are no twins, because the loop writes nothing that two iterations could share. */
struct checked_loop *find_checked_loop(const struct spar_twins *const *slot);

any_function *twin_of(const struct checked_loop *loop, any_function *function);

/* The stack below `stack_top` is each iteration's own.  The caller fills in the members that name the loop. */
struct check *check_begin(struct checked_loop *loop, void *stack_top, bool is_stream);
void check_end(struct check *check);

void check_next_item(struct check *check);
void check_enter_part(struct check *check, unsigned part, uint64_t ordered_parts);
void check_add_claim(struct check *check, uintptr_t address, size_t size);
void check_add_own(struct check *check, const void *address, size_t size);

/* accesses.c: must come before any other use of the shadow. */
void settle_pending_stores(struct check *check);

/* report.c: unless the memory is the thread's own or claimed, names the clash if it is the loop's first. */
void report_clash(struct check *check, uintptr_t address, cell earlier, cell later);

/* check.c: the line of `sites` for a cell. */
const char *site_of(cell access);

static inline bool is_own(const struct check *check, uintptr_t address) {
    /* A pending store's frame may be gone, but only the stack's top page has cells. */
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (address < check->stack_top && (address > frame || check->stack_top - address <= PAGE_BYTES))
        return true;
    for (size_t i = 0; i < check->own.count; i++)
        if (address - check->own.items[i].address < check->own.items[i].size)
            return true;
    return false;
}

#endif
