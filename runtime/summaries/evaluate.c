/* Goes over a body's operations until no value gains an address, then lists its accesses. */
#include <stdlib.h>

#include "core/fatal.h"
#include "summaries/frame.h"

void add_to_value(struct frame *frame, int32_t value, struct address address) {
    frame->solver->work += frame->values[value].count + 1;
    if (value)
        frame->changed |= add_address(&frame->values[value], handed_on(frame, address));
}

struct pick pick_of(const struct operation *operation) {
    return (struct pick){.mask = operation->picks,
                         .shifted = operation->shifted,
                         .shift = operation->shift,
                         .is_scaled = operation->flags & OP_IS_SCALED};
}

struct pick nested_pick(struct pick outer, struct pick inner) {
    if (!outer.mask)
        return inner;
    if (!outer.shift && !(inner.shifted & outer.mask)) {
        outer.shift = inner.shift;
        outer.shifted = inner.shifted;
    }
    outer.mask |= inner.mask;
    return outer;
}

static struct address moved(struct address address, const struct operation *move) {
    address = advanced(address, move->offset);
    if (move->size && address.offset != SOMEWHERE)
        address.bounds = (struct bytes){address.offset, move->size < 0 ? NO_BOUND : address.offset + move->size};
    if (move->flags & OP_IS_SOMEWHERE)
        address = somewhere_in(address);
    if (move->flags & OP_IS_CONST)
        address.flags |= IS_CONST;
    address.pick = nested_pick(address.pick, pick_of(move));
    return address;
}

static void evaluate_load(struct frame *frame, struct address holder) {
    const struct operation *load = frame->operation;
    address_set found = {0};
    load_pointer(frame, holder, bytes_at(&holder, sizeof(void *)), load->type, load->flags & OP_IS_FRESH, &found);
    LIST_EACH (value, &found) {
        value->pick = nested_pick(value->pick, pick_of(load));
        add_to_value(frame, load->result, *value);
    }
    free(found.items);
}

static void evaluate_store(struct frame *frame, struct address holder) {
    LIST_EACH (each, &frame->values[frame->operation->other]) {
        struct address value = *each;
        if (frame->operation->flags & OP_IS_CONST)
            value.flags |= WAS_STORED_CONST;
        store_pointer(frame, &holder, bytes_at(&holder, sizeof(void *)), value);
    }
}

static void evaluate_access(struct frame *frame, struct address place) {
    const struct operation *operation = frame->operation;
    place.bounds = operation->code == OP_FREE ? WHOLE_OBJECT : bytes_at(&place, operation->size);
    if (operation->flags & OP_IS_TALLY)
        place.flags |= IS_TALLY;
    if (operation->flags & OP_SETS_CONSTANT)
        place.flags |= IS_CONSTANT_STORE;
    place.flags |=
        (operation->flags & OP_IS_PRINT ? IS_PRINT : 0) | (operation->flags & OP_IS_CHECKED ? IS_CHECKED : 0);
    record_access(
        frame, (struct access){.kind = operation->code, .place = place, .body = frame->body, .operation = operation});
}

/* An operation that goes through one of the addresses in its `value`. */
static void evaluate_through(struct frame *frame, struct address address) {
    const struct operation *operation = frame->operation;
    if (operation->code == OP_MOVE) {
        if (operation->flags & OP_IS_BORROWED)
            address.lender = frame->body->symbol->number;
        add_to_value(frame, operation->result, moved(address, operation));
        return;
    }
    address = advanced(address, operation->offset);
    if (operation->code == OP_LOAD)
        evaluate_load(frame, address);
    else if (operation->code != OP_STORE)
        evaluate_access(frame, address);
    else
        evaluate_store(frame, address);
}

/* What an operation names by itself; or null. */
static struct object *named_object(struct frame *frame, const struct operation *operation) {
    struct solver *solver = frame->solver;
    switch (operation->code) {
    case OP_PARAMETER:
        return parameter_object(solver, frame->body, operation->other, operation->type);
    case OP_ADDRESS:
        return symbol_object(solver, symbol_in(frame->body, operation->symbol), operation->part);
    case OP_LOCAL:
        return local_object(solver, operation, symbol_in(frame->body, operation->symbol));
    case OP_NEW:
        return heap_object(solver, operation, NULL, operation->flags & OP_IS_OPAQUE);
    case OP_RESULT:
        return result_object(solver);
    default:
        return NULL;
    }
}

static void evaluate_operation(struct frame *frame, const struct operation *operation) {
    frame->operation = operation;
    frame->solver->work++;
    bool is_access = operation->code == OP_READ || operation->code == OP_WRITE || operation->code == OP_FREE;
    bool moves_pointers = operation->code == OP_MOVE || operation->code == OP_LOAD || operation->code == OP_STORE;
    bool is_original =
        operation->code == OP_NEW && operation->flags & OP_IS_GUESSED && !((uint32_t)operation->size & frame->refilled);
    struct object *named = is_original ? NULL : named_object(frame, operation);
    if (is_original) {
        for (size_t i = 0; i < frame->values[operation->value].count; i++)
            add_to_value(frame, operation->result, frame->values[operation->value].items[i]);
    } else if (named) {
        add_to_value(frame, operation->result, start_of(named));
    } else if (operation->code == OP_CALL) {
        evaluate_call(frame);
    } else if (frame->records ? is_access : moves_pointers) {
        /* The set may grow meanwhile, as in `p = p->next`. */
        const address_set *addresses = &frame->values[operation->value];
        for (size_t i = 0; i < addresses->count; i++)
            evaluate_through(frame, addresses->items[i]);
    }
}

static bool evaluate_once(struct frame *frame) {
    frame->changed = false;
    LIST_EACH (operation, &frame->body->operations) {
        evaluate_operation(frame, operation);
        if (frame->solver->work >= frame->most_work)
            return false;
    }
    return true;
}

bool evaluate_body(struct frame *frame) {
    decode_body(frame->body);
    frame->values = calloc(frame->body->value_count + (size_t)1, sizeof *frame->values);
    if (!frame->values)
        fatal("out of memory");
    do {
        if (!evaluate_once(frame))
            return false;
    } while (frame->changed);
    frame->records = true;
    return evaluate_once(frame);
}

void release_frame(struct frame *frame) {
    for (size_t value = 0; value <= frame->body->value_count; value++)
        free(frame->values[value].items);
    free(frame->values);
    LIST_EACH (contents, &frame->memory) {
        free(contents->stores.items);
        free(contents->accesses.items);
    }
    free(frame->memory.items);
    map_release(&frame->places);
}
