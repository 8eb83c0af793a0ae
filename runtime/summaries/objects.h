/* Names for memory, and sets of addresses. */
#ifndef SPAR_SUMMARIES_OBJECTS_H
#define SPAR_SUMMARIES_OBJECTS_H

#include "summaries/solver.h"

struct object *parameter_object(struct solver *solver, const struct body *body, int32_t number, int32_t type);
struct object *result_object(struct solver *solver);
struct object *symbol_object(struct solver *solver, struct symbol *symbol, int32_t part);
struct object *local_object(struct solver *solver, const struct operation *site, struct symbol *name);
struct object *heap_object(struct solver *solver, const struct operation *site, struct object *inner, bool is_opaque);
struct object *pointee_object(struct solver *solver, struct object *parent, struct bytes bytes, int32_t type);
struct object *reachable_object(struct solver *solver, struct object *parent);

struct object *root_of(struct object *object);

/* Whether these bytes of the two objects may be the same memory. */
bool may_overlap(const struct object *first, struct bytes first_bytes, const struct object *second,
                 struct bytes second_bytes);

static inline bool bytes_overlap(struct bytes a, struct bytes b) {
    return a.low < b.high && b.low < a.high;
}

static inline struct bytes bytes_around(struct bytes a, struct bytes b) {
    return (struct bytes){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline struct address start_of(struct object *base) {
    return (struct address){.base = base, .bounds = WHOLE_OBJECT};
}

static inline struct address somewhere_in(struct address address) {
    address.offset = SOMEWHERE;
    return address;
}

/* Says that the address may be any item's that has come to that part. */
static inline void publish(struct address *address, unsigned part) {
    if (!(address->flags & IS_ANY_ITEMS) || part < address->publisher)
        address->publisher = part;
    address->flags |= IS_ANY_ITEMS;
}

struct address advanced(struct address address, int32_t bytes);

/* What an access of `size` bytes may touch; 0 means an unknown size. */
struct bytes bytes_at(const struct address *address, int32_t size);

/* Each returns whether anything changed. */
bool widen_address(struct address *known, const struct address *other);
bool add_address(address_set *set, struct address address);

#endif
