/* Joins the footprints of a loop's or a stream's calls with those of the callees, from the loaded program's notes. */
#ifndef SPAR_FOOTPRINTS_LINK_H
#define SPAR_FOOTPRINTS_LINK_H

#include <spar/abi.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "core/lists.h"
#include "summaries/footprints.h"

/* A variable whose place is not known gets an address from here up, which is good for comparing. */
#define FIRST_MADE_UP_ADDRESS (UINT64_C(1) << 58)

/* Its operands come before it.  Term 0 is unknown. */
struct term {
    enum footprint_code code;
    int bits; /* negative if it is signed */
    int32_t first, second;
    int64_t number; /* a constant, or the number of a parameter */
};

struct touch {
    int32_t address, size; /* terms */
    int32_t tag, flags;
    int32_t root; /* if it lies at a constant distance from a parameter, a global or a pointer there: that term */
    uint32_t part, overlapping_parts;
    bool writes;
    bool is_foreign;     /* made in another file */
    bool is_in_variable; /* so its memory is never freed */
    bool is_global;      /* at a fixed place in a global variable */
    const char *file;
    int line;
};

struct linked_footprints {
    LIST_OF(struct term) terms;
    LIST_OF(struct touch) touches; /* none, unless some are foreign */
    bool is_whole;                 /* every callee had footprints */
    bool may_free;

    /* For its users. */
    atomic_bool has_explained;
    _Atomic uint64_t last_proof;
};

/* The result is kept for the next call.  Keeps errno. */
struct linked_footprints *link_footprints(struct spar_footprints *footprints);

/* Whether two touches, one in each of two items or iterations, must be kept apart here.  The compiler and the link have
   judged the others. */
bool must_be_compared(const struct touch *first, const struct touch *second);

static inline bool tags_may_meet(const struct touch *first, const struct touch *second) {
    return first->tag == second->tag || first->tag == ANY_TAG || second->tag == ANY_TAG;
}

#endif
