/* The state of link.c, which follows formulas through calls, and of roots.c, which gives the other calls territories. */
#ifndef SPAR_FOOTPRINTS_LINKER_H
#define SPAR_FOOTPRINTS_LINKER_H

#include "footprints/cells.h"
#include "footprints/link.h"

/* A FOOT_VARYING term with this number is a pointer that the call itself may replace. */
enum { IS_REPLACED = 1 };

/* The first stands for the site. */
struct linked_call {
    struct symbol *callee;
    size_t caller;
    const struct operation *statement;
    struct value arguments[MOST_FOOTPRINT_ARGUMENTS];
    bool is_followed, is_vouched_for, is_quiet;
    bool is_foreign; /* it or a callee is in another file, or may be */
    bool is_loose;   /* some of its accesses have no formula, and it may write what those use */
    bool is_opaque;  /* it hands pointers to a function that it calls through a pointer */
    bool walks;      /* it has such accesses, or a callee has */
    bool is_contested;
    struct value result;
};

struct store {
    int32_t base, tag;
};

struct linker {
    struct program program;
    struct linked_footprints *result;
    const struct unit *home;
    const member_uses *stream_members;
    bool is_undone, is_of_loop;
    struct map numbers;    /* of the terms so far, plus 1 */
    struct map shared;     /* by symbol number */
    LIST_OF(int32_t) tags; /* by term, for loads */
    const struct operation *statement;
    unsigned work;
    LIST_OF(struct linked_call) calls;
    struct solver solver;
    struct map territories; /* by symbol number: one more than the place in the result */
    struct cells *cells;
    LIST_OF(struct store) stores; /* that change what a later load finds, though they may have no touch */
    bool has_moved_pointer; /* one of those is of a pointer that may be shared, so a walk from there would miss it */
    struct map escaped;     /* by term: the pointers that have been stored, or given to a function with no footprints */
};

/* The pointer to which an address adds its offsets. */
static inline int32_t base_of(const struct linker *linker, int32_t address) {
    const struct term *term = &linker->result->terms.items[address];
    bool has_base = term->code == FOOT_OFFSET || term->code == FOOT_ARRAY || term->code == FOOT_CONVERT;
    return has_base ? base_of(linker, term->first) : address;
}

static inline enum footprint_code code_of_base(const struct linker *linker, int32_t address) {
    return linker->result->terms.items[base_of(linker, address)].code;
}

/* Such memory, as a null pointer, lies at a constant; see cells.h. */
static inline bool is_private(const struct linker *linker, struct value pointer) {
    return code_of_base(linker, pointer.term) == FOOT_CONSTANT;
}

/* Whether a term has no one value for the whole call. */
static inline bool is_inner(const struct linker *linker, int32_t number) {
    const struct term *term = &linker->result->terms.items[number];
    if (term->code == FOOT_UNKNOWN || term->code == FOOT_COUNTER || term->code == FOOT_VARYING)
        return term->code != FOOT_VARYING || term->number == IS_REPLACED;
    bool has_operands = term->code > FOOT_COUNTER;
    return has_operands &&
           (is_inner(linker, term->first) || (term->code > FOOT_CONVERT && is_inner(linker, term->second)));
}

static inline bool is_lost(const struct linker *linker, int32_t address) {
    return is_inner(linker, base_of(linker, address));
}

static inline bool is_private_pointer(const struct linker *linker, struct value argument) {
    return is_private(linker, argument) && !linker->result->terms.items[argument.term].bits;
}

static inline void add_member_use(struct linker *linker, const struct operation *statement, int32_t type,
                                  struct members members, bool is_walked) {
    struct member_use use = {.type = type,
                             .members = members,
                             .part = statement->part,
                             .overlapping_parts = statement->picks,
                             .is_walked = is_walked};
    LIST_APPEND(&linker->result->members, use);
}

/* roots.c */
void find_roots(struct linker *linker);

#endif
