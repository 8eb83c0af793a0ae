/* Joins the footprints of a loop's or a stream's calls with those of the callees, from the loaded program's notes. */
#ifndef SPAR_FOOTPRINTS_LINK_H
#define SPAR_FOOTPRINTS_LINK_H

#include <spar/abi.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "core/lists.h"
#include "summaries/footprints.h"
#include "summaries/territory.h"
#include "footprints/contests.h"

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
    int32_t address, size, base; /* terms; the last is the pointer to which the address adds */
    int32_t tag, flags;
    int32_t root; /* if it lies at a constant distance from a parameter, a global or a pointer there: that term */
    uint32_t part, overlapping_parts;
    bool writes;
    bool is_foreign;     /* made in another file, or otherwise unknown to the compiler */
    bool is_in_variable; /* so its memory is never freed */
    bool is_global;      /* at a fixed place in a global variable */
    bool is_from_global; /* in one, or behind a pointer there */
    bool may_be_open;
    bool is_updated;   /* its call both reads and writes behind the same pointer */
    bool is_in_string; /* and some of that is as a string */
    size_t frame;      /* while linking */
    const char *name, *file;
    int line;
};

/* An argument of a call whose accesses have no formulas. */
struct territory_root {
    const struct territory *territory; /* null if the call may touch anything */
    int32_t argument, address;         /* the second is a term */
    uint32_t part, overlapping_parts;
    int32_t flags;
    bool has_formulas;     /* for most of the accesses */
    bool has_own_formulas; /* for all those to what the argument itself points to */
    bool is_foreign;       /* its function is in another file */
    bool is_contested;
    const char *function, *name;
};

struct linked_footprints {
    LIST_OF(struct term) terms;
    LIST_OF(struct touch) touches; /* none, unless some are foreign or have no bounds */
    LIST_OF(struct territory_root) roots;
    LIST_OF(struct territory *) territories;
    member_uses members;
    int32_t flags;              /* of all the calls together */
    bool frees;                 /* a callee may free what outlives the call */
    bool hides_global_writes;   /* it writes some that have no touch */
    bool hides_argument_writes; /* a library writes what it is given */
    bool hides_element_writes;  /* see territory::hides_writes */
    bool has_unplaced_globals;  /* see FIRST_MADE_UP_ADDRESS */
    const char *untold_callee;  /* of a loop: one that may touch anything; or null */

    /* For its users. */
    atomic_bool has_explained;
    _Atomic uint64_t last_proof, last_long_walk;
};

/* The result is kept for the next call.  Keeps errno. */
struct linked_footprints *link_footprints(struct spar_footprints *footprints);

/* Whether two touches, one in each of two items or iterations, must be kept apart here.  The compiler and the link have
   judged the others. */
bool must_be_compared(const struct touch *first, const struct touch *second);

/* Whether one is in a global by its name, and the other is through a pointer that may lead there. */
static inline bool may_be_alias(const struct touch *first, const struct touch *second) {
    return first->is_in_variable != second->is_in_variable;
}

static inline bool tags_may_meet(const struct touch *first, const struct touch *second) {
    return first->tag == second->tag || first->tag == ANY_TAG || second->tag == ANY_TAG;
}

/* The formulas have the element that an argument picks. */
static inline bool has_formula(const struct territory_root *root, const struct territory_state *state) {
    return (root->has_formulas && state->flags & STATE_IS_PICKED) ||
           (root->has_own_formulas && state == &root->territory->states.items[root->argument]);
}

/* 0 if the link has not found it. */
uintptr_t address_of_variable(const struct symbol *variable);

#endif
