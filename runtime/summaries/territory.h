/* The *territory* of a call is all the memory that it may reach from an argument, as far as its summary tells.  It
   stands in where no formula gives the addresses: in a tree, a graph, or an array that is indexed by its own data.

   A territory is a graph of states.  Each stands for some objects, and each link for a pointer in them.  All structs
   of one type behind an argument share a state, so a recursive type makes a cycle. */
#ifndef SPAR_SUMMARIES_TERRITORY_H
#define SPAR_SUMMARIES_TERRITORY_H

#include "summaries/footprints.h"
#include "summaries/solver.h"

enum state_flag {
    STATE_IS_READ = 1,
    STATE_IS_WRITTEN = 2,
    STATE_IS_OPEN = 4,   /* some access has no bound */
    STATE_IS_STRING = 8, /* some access ends at a null character */
    STATE_IS_FREED = 16,
    STATE_IS_ENDLESS = 32, /* it stands for all that lies further on too */
    STATE_IS_PICKED = 64,  /* an argument chooses among its elements */
    STATE_MATTERS = 128,   /* it leads to what the call writes, to memory of such a type, or to what is contested */
    STATE_IS_CONTESTED =
        256 /* another part of the stream uses the same members of such structs, and one of the two writes */
};

/* Of a struct: a bit for each four bytes, modulo 256. */
struct members {
    uint64_t read, written;
};

static inline uint64_t members_in(struct bytes bytes) {
    uint64_t bits = 0;
    for (int64_t at = bytes.low; bits != UINT64_MAX && at < bytes.high; at++)
        bits |= UINT64_C(1) << (at >> 2 & 63);
    return bits;
}

struct territory_state {
    struct bytes read, written; /* by the accesses that have bounds */
    struct members members;
    unsigned flags;
    int32_t argument, type;
};

struct territory_link {
    size_t from, to;
    struct bytes place; /* of one pointer, or of an array of them */
    uintptr_t invoker;  /* from a box: what its wrapper has at INVOKER_OFFSET if it fills this slot; or 0 */
};

struct territory {
    LIST_OF(struct territory_state) states; /* the first are those of the arguments */
    LIST_OF(struct territory_link) links;
    bool frees;           /* what its arguments or the globals lead to */
    bool hides_writes;    /* to elements that have no state: of a global, or picked by a closure */
    bool writes_globals;  /* or what they lead to */
    bool updates_globals; /* it reads and writes a linked structure or a row that they lead to */
};

/* Null for a function that was built without the plugin. */
struct territory *find_territory(struct solver *solver, struct symbol *function);

void contest(struct territory *territory, size_t state);

/* Afterwards only members that the call reads and writes, and that no argument picks, count as written. */
void narrow_to_updated_members(struct territory *territory);

/* By some pointer there. */
bool leads_to_what_matters(const struct territory *territory, size_t state);

void release_territory(struct territory *territory);

static inline bool is_open(struct bytes bytes) {
    return bytes.low <= -NO_BOUND / 2 || bytes.high >= NO_BOUND / 2;
}

static inline bool is_updated(const struct territory_state *state) {
    return state->flags & STATE_IS_READ && state->flags & STATE_IS_WRITTEN;
}

#endif
