/* The inside of the solver: the state of one body while its operations are evaluated. */
#ifndef SPAR_SUMMARIES_FRAME_H
#define SPAR_SUMMARIES_FRAME_H

#include "summaries/objects.h"

/* What is known of one object. */
struct contents {
    struct object *object;
    LIST_OF(struct stored_pointer) stores;
    LIST_OF(struct access) accesses;
};

struct frame {
    struct solver *solver;
    struct body *body;
    uint64_t most_work; /* evaluation stops when the solver has done this much */

    address_set *values; /* by number */
    LIST_OF(struct contents) memory;
    struct map places; /* of each object in `memory`, from 1 */

    const struct operation *operation; /* the one in hand */
    uint32_t refilled;                 /* as in outside_effects */
    bool changed;
    bool records; /* accesses are listed in the last pass only */
};

/* What a call hands on to a region is in use, whichever pointer the call has found it in. */
static inline struct address handed_on(const struct frame *frame, struct address address) {
    if (frame->body->kind == BODY_REGION)
        address.flags &= (uint16_t) ~(MAY_BE_REPLACED | IS_FROM_SAME_CALL);
    return address;
}

/* evaluate.c: false if the work ran out.  The frame is to be released either way. */
bool evaluate_body(struct frame *frame);
void release_frame(struct frame *frame);
void add_to_value(struct frame *frame, int32_t value, struct address address);
struct pick pick_of(const struct operation *operation);

/* `outer` with `inner` picking further inside it. */
struct pick nested_pick(struct pick outer, struct pick inner);

/* memory.c */
struct contents *contents_of(const struct frame *frame, const struct object *object); /* null if nothing is known */
void load_pointer(struct frame *frame, struct address holder, struct bytes bytes, int32_t type, bool is_fresh,
                  address_set *result);
void load_reachable(struct frame *frame, struct address holder, address_set *result);
void store_pointer(struct frame *frame, const struct address *holder, struct bytes bytes, struct address value);
void record_access(struct frame *frame, struct access access);

/* In a region: whether each item has its own of this root. */
bool is_items_own(const struct object *root);

/* calls.c: the operation in hand is a call, and its arguments stand before it. */
void evaluate_call(struct frame *frame);
bool is_shared_function(const struct solver *solver, const struct symbol *function);

/* summarize.c: adds what callers can see, and returns whether the summary grew. */
bool summarize(struct frame *frame, struct summary *summary);

/* solver.c */
bool calls_back(const struct solver *solver, const struct symbol *callee, const struct symbol *caller);

#endif
