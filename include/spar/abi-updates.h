/* Marked loops in which iterations may update one place, as in `bins[v[i]]++`.  Included by spar/abi.h.

   Such a loop has up to two more runners.  The *inspector* only works out the places, so that the runtime can tell whether any
   two iterations meet.  The *deferring* runner makes its updates in the worker's own memory, which the runtime applies
      afterwards.  If all updates are floating-point sums, whose order matters, the *logging* runner takes its place.  */
#ifndef SPAR_ABI_UPDATES_H
#define SPAR_ABI_UPDATES_H

#include "abi-claims.h"
#include "abi-loop.h"

enum spar_update_operation {
    SPAR_UPDATE_ADD,
    SPAR_UPDATE_MULTIPLY,
    SPAR_UPDATE_AND,
    SPAR_UPDATE_OR,
    SPAR_UPDATE_XOR,
    SPAR_UPDATE_MIN,
    SPAR_UPDATE_MAX
};

/* A statement that folds values into aligned integers of 1, 2, 4 or 8 bytes.  */
struct spar_update {
    int64_t operation, size, is_signed;
};

enum spar_update_flags {
    SPAR_NEEDS_ORDER = 1,     /* some updates cannot be deferred, and the inspector covers just those */
    SPAR_HAS_LAST_STORES = 2, /* see spar_defer_store; a kernel cannot defer these */
    SPAR_HAS_SWEEPS = 4,      /* the inspector takes whole inner loops at once, so it is cheaper than deferring */
    SPAR_IS_FOR_DOUBTS = 8    /* there are no updates: the inspector covers the touches that are SPAR_TOUCH_INSPECTED */
};

struct spar_updates {
    const char *name, *file; /* of an update that the inspector covers */
    int64_t line, flags;
    spar_runner *inspect; /* its record is a spar_inspector; null if the places cannot be known beforehand */
    int64_t grain;        /* every place and size that it gives is a multiple of this power of two */
    uint64_t inputs;      /* bit n: it reads through the kernel's argument n.  All bits: it may read anything */
    spar_runner *defer;   /* its record is a spar_deferral; or null */
    spar_runner *log;     /* its record is a spar_sum_log; or null */
    const struct spar_update *updates;
    int64_t update_count;
    void **state; /* a null pointer, for the runtime's own use */
    /* The arguments through which functions of other files may update scattered places.  Their ranges are empty.  */
    const struct spar_callee_reach *callees;
    int64_t callee_count, is_only_for_callees; /* the second: order is not needed unless one of them does update */
    void **callee_state;
};

/* The last is followed by one value for each further callee.  The place is then a pointer that it is given.  */
enum spar_place_use { SPAR_PLACE_IS_READ, SPAR_PLACE_IS_WRITTEN, SPAR_PLACE_IS_HANDED_OVER };

struct spar_inspector {
    uint64_t iteration; /* the inspector adds 1 as each begins */
};

/* The current iteration uses COUNT places that are STRIDE bytes apart.  The inspector returns at once if the
   result of one of these is not 0.  */
int spar_inspect_places(struct spar_inspector *inspector, int use, uintptr_t address, size_t size, long stride,
                        size_t count);

/* The inspector is about to load these bytes, which would be wrong if the current iteration has written them.  */
int spar_inspect_input(struct spar_inspector *inspector, uintptr_t address, size_t size);

/* The current iteration would end the process.  The inspector returns next.  */
void spar_inspect_failure(struct spar_inspector *inspector);

/* `copy` stands for the `length` bytes from `begin`, and starts as the operation's identity.  */
struct spar_window {
    uintptr_t begin;
    size_t length;
    char *copy;
};

struct spar_deferral {
    void *record;                /* what the loop's own runner would get */
    struct spar_window *windows; /* by update */
};

/* Makes an update whose place lies outside its window.  The window may change.  */
void spar_defer_update(struct spar_deferral *deferral, int update, uintptr_t address, size_t operand);

/* Returns the copy of these bytes, in which all of an update's places lie.  */
void *spar_defer_all(struct spar_deferral *deferral, int update, uintptr_t address, size_t size);

/* A store that no iteration reads, as in `if (hit) *last = i`.  */
void spar_defer_store(struct spar_deferral *deferral, uintptr_t address, const void *value, size_t size);

enum spar_term_flags { SPAR_TERM_SUBTRACTS = 1, SPAR_SUM_IS_FLOAT = 2, SPAR_TERM_IS_FLOAT = 4, SPAR_TERM_FLAGS = 7 };

/* `*place += value`.  */
struct spar_term {
    uint64_t place; /* twice the address, plus the flags */
    double value;
};

struct spar_sum_log {
    void *record;        /* what the loop's own runner would get */
    uintptr_t next, end; /* of the room for spar_terms */
};

/* Empties a full log, once all earlier iterations' terms have been added.  */
void spar_flush_sums(struct spar_sum_log *log);

#endif
