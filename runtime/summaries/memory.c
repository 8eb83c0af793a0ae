/* The pointers that a body keeps in memory, and the accesses that it makes. */
#include <string.h>

#include "summaries/frame.h"

/* Past this many accesses of one sort to one object, the last grows to take in the others. */
enum { MOST_RANGES = 24 };

struct contents *contents_of(const struct frame *frame, const struct object *object) {
    size_t place = map_get(&frame->places, (uintptr_t)object, 0);
    return place ? &frame->memory.items[place - 1] : NULL;
}

static struct contents *add_contents(struct frame *frame, struct object *object) {
    size_t *place = map_at(&frame->places, (uintptr_t)object, 0);
    if (!*place) {
        LIST_APPEND(&frame->memory, (struct contents){.object = object});
        *place = frame->memory.count;
    }
    return &frame->memory.items[*place - 1];
}

bool is_items_own(const struct object *root) {
    if (root->kind == OBJECT_HEAP && root->site->part)
        return true;
    return (root->kind == OBJECT_HEAP || root->kind == OBJECT_LOCAL) && (root->site->flags & OP_IS_OWN);
}

/* Whether code that we do not see may have put a pointer there. */
static bool has_unseen_contents(const struct object *holder) {
    switch (holder->kind) {
    case OBJECT_LOCAL:
    case OBJECT_RESULT:
        return false;
    case OBJECT_HEAP:
        return holder->is_opaque;
    case OBJECT_SYMBOL:
        return holder->symbol->kind != SYMBOL_FUNCTION &&
               (holder->symbol->kind != SYMBOL_CONSTANT || !holder->symbol->body);
    default:
        return true;
    }
}

/* `value` as a load through `holder` gives it. */
static struct address found_through(struct address value, const struct address *holder) {
    value.flags |= holder->flags & (IS_UNCHECKED | MAY_BE_REPLACED | IS_FROM_SAME_CALL);
    if (holder->flags & IS_ANY_ITEMS)
        publish(&value, holder->publisher);
    if (holder->lender)
        value.lender = holder->lender;
    return value;
}

static void load_initial(struct frame *frame, const struct address *holder, struct bytes bytes, address_set *result) {
    struct body *initializer = holder->base->symbol->body;
    decode_body(initializer);
    frame->solver->work += initializer->operations.count;
    LIST_EACH (store, &initializer->operations) {
        struct bytes stored = {store->offset, store->size ? store->offset + store->size : NO_BOUND};
        if (!bytes_overlap(stored, bytes) || !store->other)
            continue;
        struct address value = start_of(symbol_object(frame->solver, symbol_in(initializer, store->other), 0));
        add_address(result, found_through(store->flags & OP_IS_SOMEWHERE ? somewhere_in(value) : value, holder));
    }
}

/* In a region, a load that does not follow the store finds what another item has stored. */
static bool is_other_items(const struct frame *frame, const struct address *holder,
                           const struct stored_pointer *store) {
    return frame->operation->part && store->first >= frame->operation && !holder->pick.mask &&
           !is_items_own(root_of(holder->base));
}

static bool is_one_pointer(struct bytes bytes) {
    return bytes.high - (int64_t)bytes.low <= (int64_t)sizeof(void *);
}

static void note_position(const struct object *object, uint64_t stamp, size_t position) {
    ((struct object *)object)->stamp = stamp;
    ((struct object *)object)->position = position;
}

/* Lets each object say where it stands in the set.  Returns the stamp that they bear. */
static uint64_t index_set(struct solver *solver, const address_set *set) {
    uint64_t stamp = ++solver->stamps;
    solver->work += set->count;
    for (size_t i = 0; i < set->count; i++)
        note_position(set->items[i].base, stamp, i);
    return stamp;
}

static void load_stored(struct frame *frame, const struct address *holder, struct bytes bytes, bool is_fresh,
                        address_set *result) {
    const struct contents *contents = contents_of(frame, holder->base);
    if (!contents)
        return;
    uint64_t stamp = 0;
    LIST_EACH (store, &contents->stores) {
        frame->solver->work++;
        if (!bytes_overlap(store->bytes, bytes))
            continue;
        /* What the item has just stored is not what the function stored before the region. */
        if (is_fresh && frame->operation->part && !store->first->part)
            continue;
        struct address value = found_through(store->value, holder);
        /* Where we cannot tell `jobs[i].in` from `jobs[i].out`, their types still do. */
        if ((value.flags & WAS_STORED_CONST) && !(is_one_pointer(bytes) && is_one_pointer(store->bytes)))
            value.flags |= IS_CONST;
        value.flags &= ~WAS_STORED_CONST;
        /* Each element of an array of pointers leads to memory of its own, unless all lead to one variable. */
        bool is_from_array = value.base->kind == OBJECT_POINTEE && !is_one_pointer(value.base->bytes);
        bool may_differ = value.base->kind == OBJECT_HEAP || is_from_array || value.offset == SOMEWHERE;
        if (holder->pick.mask && may_differ && !is_one_pointer(store->bytes))
            value.pick = holder->pick;
        if (!is_fresh && is_other_items(frame, holder, store)) {
            publish(&value, store->first_part);
            value.flags |= store->first == frame->operation ? IS_FROM_SAME_CALL : 0;
            value.pick = (struct pick){0};
        }
        stamp = stamp ? stamp : index_set(frame->solver, result);
        if (value.base->stamp == stamp) {
            widen_address(&result->items[value.base->position], &value);
            continue;
        }
        note_position(value.base, stamp, result->count);
        LIST_APPEND(result, value);
    }
}

static void load_unseen(const struct address *holder, struct object *pointee, address_set *result) {
    struct address value = found_through(start_of(pointee), holder);
    value.pick = holder->pick;
    add_address(result, pointee->kind == OBJECT_REACHABLE ? somewhere_in(value) : value);
}

static bool has_initializer(const struct object *object) {
    return object->kind == OBJECT_SYMBOL && object->symbol->body && object->symbol->body->kind == BODY_INITIALIZER;
}

static bool follows_store(const struct frame *frame, const struct object *holder, struct bytes bytes) {
    const struct contents *contents = frame->body->kind == BODY_REGION ? NULL : contents_of(frame, holder);
    for (size_t i = 0; contents && i < contents->stores.count; i++)
        if (contents->stores.items[i].first < frame->operation && bytes_overlap(contents->stores.items[i].bytes, bytes))
            return true;
    return false;
}

void load_pointer(struct frame *frame, struct address holder, struct bytes bytes, int32_t type, bool is_fresh,
                  address_set *result) {
    if (!is_fresh && has_unseen_contents(holder.base)) {
        struct address earlier = holder;
        earlier.flags |= follows_store(frame, holder.base, bytes) ? MAY_BE_REPLACED : 0;
        load_unseen(&earlier, pointee_object(frame->solver, holder.base, bytes, type), result);
    }
    if (!is_fresh && has_initializer(holder.base))
        load_initial(frame, &holder, bytes, result);
    load_stored(frame, &holder, bytes, is_fresh, result);
}

static void load_every_pointer(struct frame *frame, struct address holder, address_set *result) {
    if (has_unseen_contents(holder.base))
        load_unseen(&holder, reachable_object(frame->solver, holder.base), result);
    if (has_initializer(holder.base))
        load_initial(frame, &holder, WHOLE_OBJECT, result);
    load_stored(frame, &holder, WHOLE_OBJECT, false, result);
}

static bool descends_from(const struct object *object, const struct object *ancestor) {
    while (object && object != ancestor)
        object = object->parent;
    return object;
}

void load_reachable(struct frame *frame, struct address holder, address_set *result) {
    load_every_pointer(frame, holder, result);
    for (size_t next = 0; next < result->count && frame->solver->work < frame->most_work; next++) {
        struct address found = result->items[next];
        load_every_pointer(frame, found, result);
        if (found.base->kind != OBJECT_REACHABLE)
            continue;
        /* It stands for the objects below its parent too, which may have stores under their own names. */
        frame->solver->work += frame->memory.count;
        LIST_EACH (contents, &frame->memory)
            if (descends_from(contents->object->parent, found.base->parent)) {
                struct address below = found;
                below.base = contents->object;
                load_stored(frame, &below, WHOLE_OBJECT, false, result);
            }
    }
}

static bool is_writable(const struct address *address) {
    const struct object *object = address->base;
    bool is_constant = object->kind == OBJECT_SYMBOL &&
                       (object->symbol->kind == SYMBOL_CONSTANT || object->symbol->kind == SYMBOL_FUNCTION);
    return !is_constant && !(address->flags & IS_CONST);
}

void store_pointer(struct frame *frame, const struct address *holder, struct bytes bytes, struct address value) {
    if (!is_writable(holder))
        return;
    value = handed_on(frame, value);
    struct contents *contents = add_contents(frame, holder->base);
    frame->solver->work += contents->stores.count + 1;
    LIST_EACH (known, &contents->stores) {
        if (known->value.base != value.base || !bytes_overlap(known->bytes, bytes) ||
            !known->first->part != !frame->operation->part)
            continue;
        frame->changed |= widen_address(&known->value, &value);
        frame->changed |= bytes.low < known->bytes.low || bytes.high > known->bytes.high;
        known->bytes = bytes_around(known->bytes, bytes);
        if (frame->operation < known->first)
            known->first = frame->operation;
        if (frame->operation->part < known->first_part)
            known->first_part = frame->operation->part;
        return;
    }
    struct stored_pointer store = {.holder = holder->base,
                                   .bytes = bytes,
                                   .value = value,
                                   .first = frame->operation,
                                   .first_part = frame->operation->part};
    LIST_APPEND(&contents->stores, store);
    frame->changed = true;
}

static bool are_alike(const struct access *a, const struct access *b) {
    if (a->operation != b->operation && (a->place.flags & IS_CONSTANT_STORE))
        return false;
    return a->kind == b->kind && a->statement->part == b->statement->part && a->place.flags == b->place.flags &&
           a->place.publisher == b->place.publisher && a->place.lender == b->place.lender &&
           a->place.pick.mask == b->place.pick.mask && a->place.pick.shift == b->place.pick.shift;
}

/* A right program never changes a constant or frees a variable, so its own tests must rule that out. */
static bool is_harmless(const struct access *access) {
    const struct object *object = access->place.base;
    if (object->kind == OBJECT_SYMBOL && access->kind == OP_FREE)
        return object->symbol->kind != SYMBOL_STATE;
    struct address as_if_writable = start_of(access->place.base);
    return !is_writable(access->kind == OP_READ ? &as_if_writable : &access->place);
}

/* A helper that opens "-" may return either standard stream, but each caller gets the one that suits it. */
static bool is_wrong_direction(const struct access *access) {
    const struct symbol *state = access->place.base->symbol;
    int32_t direction = access->operation->flags & (OP_IS_INPUT | OP_IS_OUTPUT);
    return direction && state && state->kind == SYMBOL_STATE &&
           !strcmp(state->name, direction == OP_IS_INPUT ? "stdout" : "stdin");
}

void record_access(struct frame *frame, struct access access) {
    if (is_harmless(&access) || is_wrong_direction(&access) ||
        (frame->body->kind == BODY_REGION && !frame->operation->part))
        return;
    access.statement = frame->operation;
    if (frame->operation->flags & OP_IS_LOCKED)
        access.place.flags |= IS_LOCKED;
    struct contents *contents = add_contents(frame, access.place.base);
    struct bytes bytes = access.place.bounds;
    unsigned alike = 0;
    frame->solver->work += contents->accesses.count + 1;
    LIST_EACH (known, &contents->accesses) {
        if (!are_alike(known, &access))
            continue;
        struct bytes *covered = &known->place.bounds;
        if ((covered->low <= bytes.low && covered->high >= bytes.high) || ++alike == MOST_RANGES) {
            *covered = bytes_around(*covered, bytes);
            return;
        }
    }
    LIST_APPEND(&contents->accesses, access);
}
