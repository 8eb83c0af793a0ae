#include "summaries/objects.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

/* What lies deeper counts as part of the last object. */
enum { LONGEST_PATH = 5, DEEPEST_ALLOCATION = 3 };

/* The pair tells the object from all others: its first half is the address of what the object derives from. */
static struct object *intern(struct solver *solver, const void *owner, uint64_t detail, struct object wanted) {
    size_t *number = map_at(&solver->interned, (uintptr_t)owner, detail);
    if (!*number) {
        struct object *object = malloc(sizeof *object);
        if (!object)
            fatal("out of memory");
        *object = wanted;
        LIST_APPEND(&solver->objects, object);
        *number = solver->objects.count;
    }
    return solver->objects.items[*number - 1];
}

struct object *parameter_object(struct solver *solver, const struct body *body, int32_t number, int32_t type) {
    return intern(solver, body, number, (struct object){.kind = OBJECT_PARAMETER, .number = number, .type = type});
}

struct object *result_object(struct solver *solver) {
    return intern(solver, solver, 0, (struct object){.kind = OBJECT_RESULT});
}

struct object *symbol_object(struct solver *solver, struct symbol *symbol, int32_t part) {
    if (symbol->kind != SYMBOL_THREAD_LOCAL)
        part = 0;
    return intern(solver, symbol, part, (struct object){.kind = OBJECT_SYMBOL, .symbol = symbol, .number = part});
}

struct object *local_object(struct solver *solver, const struct operation *site, struct symbol *name) {
    return intern(solver, site, 0, (struct object){.kind = OBJECT_LOCAL, .site = site, .symbol = name});
}

struct object *heap_object(struct solver *solver, const struct operation *site, struct object *inner, bool is_opaque) {
    unsigned depth = 0;
    for (const struct object *step = inner; step; step = step->inner)
        depth++;
    if (depth >= DEEPEST_ALLOCATION)
        inner = inner->inner;
    struct object wanted = {.kind = OBJECT_HEAP, .site = site, .inner = inner, .is_opaque = is_opaque};
    return intern(solver, site, (uintptr_t)inner | is_opaque, wanted);
}

struct object *pointee_object(struct solver *solver, struct object *parent, struct bytes bytes, int32_t type) {
    if (solver->detail == BY_ROOT || (solver->detail == BY_MEMBER && parent->parent))
        return reachable_object(solver, parent);
    unsigned steps = 0, alike = 0;
    struct object *nearest_alike = NULL;
    for (struct object *step = parent; step; step = step->parent) {
        steps++;
        if (type > UNTYPED && step->type == type && !alike++)
            nearest_alike = step;
    }
    /* A list or tree has a first node, a second, and "the second" again for all the rest. */
    if (alike >= 2)
        return nearest_alike;
    if (steps > LONGEST_PATH || parent->kind == OBJECT_REACHABLE)
        return parent;
    uint64_t detail = (uint64_t)(uint32_t)bytes.low << 32 | (uint32_t)bytes.high;
    struct object wanted = {.kind = OBJECT_POINTEE, .parent = parent, .bytes = bytes, .type = type};
    return intern(solver, parent, detail, wanted);
}

struct object *reachable_object(struct solver *solver, struct object *parent) {
    if (parent->kind == OBJECT_REACHABLE)
        return parent;
    return intern(solver, parent, 0,
                  (struct object){.kind = OBJECT_REACHABLE, .parent = parent, .bytes = WHOLE_OBJECT});
}

struct object *root_of(struct object *object) {
    while (object->parent)
        object = object->parent;
    return object;
}

static bool may_reach(const struct object *reachable, const struct object *other) {
    for (; other->parent; other = other->parent)
        if (may_overlap(reachable->parent, WHOLE_OBJECT, other->parent, WHOLE_OBJECT))
            return true;
    return false;
}

bool may_overlap(const struct object *first, struct bytes first_bytes, const struct object *second,
                 struct bytes second_bytes) {
    if (first->kind == OBJECT_REACHABLE && may_reach(first, second))
        return true;
    if (second->kind == OBJECT_REACHABLE)
        return may_reach(second, first);
    if (!bytes_overlap(first_bytes, second_bytes))
        return false;
    if (first->kind == OBJECT_POINTEE && second->kind == OBJECT_POINTEE)
        return may_overlap(first->parent, first->bytes, second->parent, second->bytes);
    return first == second;
}

struct address advanced(struct address address, int32_t bytes) {
    if (address.offset == SOMEWHERE)
        return address;
    if (abs(address.offset) >= FARTHEST_BYTE || abs(bytes) >= FARTHEST_BYTE)
        return somewhere_in(address);
    address.offset += bytes;
    /* Stepping out of a member is how code finds the struct around it. */
    if (address.offset < address.bounds.low || address.offset > address.bounds.high)
        address.bounds = WHOLE_OBJECT;
    return address;
}

struct bytes bytes_at(const struct address *address, int32_t size) {
    if (address->offset == SOMEWHERE)
        return address->bounds;
    if (size)
        return (struct bytes){address->offset, address->offset + size};
    return (struct bytes){address->offset, address->bounds.high > address->offset ? address->bounds.high : NO_BOUND};
}

bool widen_address(struct address *known, const struct address *other) {
    struct address was = *known;
    known->bounds = bytes_around(was.bounds, other->bounds);
    if (was.offset != other->offset)
        known->offset = SOMEWHERE;
    if (was.pick.mask && other->pick.mask && was.pick.shift == other->pick.shift)
        known->pick.mask |= other->pick.mask;
    else
        known->pick = (struct pick){0};
    if (other->flags & IS_ANY_ITEMS)
        publish(known, other->publisher);
    uint32_t need_both = IS_CONST | WAS_STORED_CONST;
    known->flags = ((was.flags | other->flags) & ~need_both) | (was.flags & other->flags);
    if (was.lender != other->lender)
        known->lender = 0;
    return known->offset != was.offset || memcmp(&known->bounds, &was.bounds, sizeof was.bounds) ||
           known->pick.mask != was.pick.mask || known->flags != was.flags || known->publisher != was.publisher ||
           known->lender != was.lender;
}

bool add_address(address_set *set, struct address address) {
    LIST_EACH (known, set)
        if (known->base == address.base)
            return widen_address(known, &address);
    LIST_APPEND(set, address);
    return true;
}
