/* A call: the summary of each function that it may reach, in the caller's terms. */
#include <stdlib.h>

#include "summaries/frame.h"

/* From a callee that stores more pointers than this, all that one line allocates is one object. */
enum { MOST_STORES = 128 };

/* One callee's summary, read in terms of one call. */
struct binding {
    struct frame *frame;
    const struct operation *call, *arguments; /* the arguments end at the call */
    const struct symbol *callee;
    const struct body *body;
    const struct summary *summary;
    uint32_t flags;  /* for every address that comes back */
    bool is_virtual; /* or through another pointer */
    bool is_recursive;
    uint64_t number;
    LIST_OF(address_set) translations;
};

static bool binds_to(const struct binding *bound, const struct operation *argument, int32_t parameter) {
    bool takes_rest = (bound->body->flags & BODY_IS_VARIADIC) && parameter + 1u == bound->body->parameter_count;
    return argument->other == parameter || (takes_rest && argument->other > parameter);
}

/* The callee's `rows[y - 1]` is the caller's `rows[i]` in `f(rows, i + 1)`. */
static struct pick translate_pick(const struct binding *bound, struct pick inner) {
    struct pick outer = {.mask = inner.mask & PICKS_NEXT};
    for (const struct operation *argument = bound->arguments; inner.mask && argument < bound->call; argument++) {
        struct pick given = pick_of(argument);
        if (!given.mask || argument->other >= PICKING_PARAMETERS || !(inner.mask >> argument->other & 1))
            continue;
        outer.mask |= given.mask;
        bool adds_shift = (inner.shifted >> argument->other & 1) && !given.is_scaled;
        int shift = given.shift + (adds_shift ? inner.shift : 0);
        if (!shift || outer.shift)
            continue;
        /* Recursion must not add to it for ever. */
        outer.shift = bound->is_recursive ? (shift > 0) - (shift < 0) : shift;
        outer.shifted = adds_shift ? given.mask : given.shifted;
    }
    return outer;
}

static struct bytes translate_bytes(struct bytes inner, const struct address *start) {
    if (start->offset == SOMEWHERE)
        return start->bounds;
    return (struct bytes){inner.low <= -NO_BOUND / 2 ? start->bounds.low : start->offset + inner.low,
                          inner.high >= NO_BOUND / 2 ? bytes_at(start, 0).high : start->offset + inner.high};
}

static struct address translate_address(const struct binding *bound, const struct address *inner,
                                        struct address start) {
    struct address outer = inner->offset == SOMEWHERE ? somewhere_in(start) : advanced(start, inner->offset);
    outer.bounds = translate_bytes(inner->bounds, &start);
    outer.pick = nested_pick(start.pick, translate_pick(bound, inner->pick));
    outer.flags |= inner->flags | bound->flags;
    if (inner->lender)
        outer.lender = inner->lender;
    return outer;
}

static struct object *translate_heap(const struct binding *bound, struct object *inner) {
    if (bound->is_recursive)
        return inner;
    bool is_opaque = inner->is_opaque;
    if (bound->frame->solver->detail != BY_PATH)
        inner = NULL;
    while (inner && bound->summary->stores.count > MOST_STORES && inner->inner)
        inner = inner->inner;
    return heap_object(bound->frame->solver, bound->call, inner, is_opaque);
}

static void add_value(const struct frame *frame, int32_t value, address_set *result) {
    LIST_EACH (address, &frame->values[value])
        add_address(result, *address);
}

static address_set translate_object(struct binding *bound, struct object *inner);

static void translate_derived(struct binding *bound, const struct object *inner, address_set *result) {
    address_set holders = translate_object(bound, inner->parent);
    LIST_EACH (holder, &holders) {
        if (inner->kind == OBJECT_REACHABLE) {
            load_reachable(bound->frame, *holder, result);
            continue;
        }
        load_pointer(bound->frame, *holder, translate_bytes(inner->bytes, holder), inner->type, false, result);
    }
}

/* Where the start of a callee's object lies for the caller.  The binding owns the set. */
static address_set translate_object(struct binding *bound, struct object *inner) {
    if (inner->call == bound->number)
        return bound->translations.items[inner->translation];
    struct frame *frame = bound->frame;
    address_set result = {0};
    if (inner->parent) {
        translate_derived(bound, inner, &result);
    } else if (inner->kind == OBJECT_PARAMETER) {
        for (const struct operation *argument = bound->arguments; argument < bound->call; argument++)
            if (binds_to(bound, argument, inner->number))
                add_value(frame, argument->value, &result);
    } else if (inner->kind == OBJECT_SYMBOL) {
        add_address(&result, start_of(symbol_object(frame->solver, inner->symbol, bound->call->part)));
    } else if (inner->kind == OBJECT_HEAP) {
        add_address(&result, start_of(translate_heap(bound, inner)));
    } else if (inner->kind == OBJECT_RESULT && (bound->call->flags & OP_IS_INTO)) {
        add_value(frame, bound->call->result, &result);
    }
    inner->call = bound->number;
    inner->translation = bound->translations.count;
    LIST_APPEND(&bound->translations, result);
    return result;
}

static void apply_store(struct binding *bound, const struct stored_pointer *store) {
    address_set starts = translate_object(bound, store->value.base);
    address_set holders = translate_object(bound, store->holder);
    LIST_EACH (start, &starts) {
        struct address value = translate_address(bound, &store->value, *start);
        /* A result that the item frees is its own, though the summary may have it point into what the calls share. */
        if (store->holder->kind == OBJECT_RESULT && bound->call->part &&
            is_shared_function(bound->frame->solver, bound->callee))
            value.lender = bound->callee->number;
        if (store->holder->kind == OBJECT_RESULT && !(bound->call->flags & OP_IS_INTO))
            add_to_value(bound->frame, bound->call->result, value);
        LIST_EACH (holder, &holders)
            store_pointer(bound->frame, holder, translate_bytes(store->bytes, holder), value);
    }
}

bool is_shared_function(const struct solver *solver, const struct symbol *function) {
    LIST_EACH (shared, &solver->shared)
        if (*shared == function)
            return true;
    return false;
}

/* Plain stores whose places depend on data are the programmer's word. */
static bool is_plain_scatter(const struct summary *summary, const struct access *write) {
    LIST_EACH (other, &summary->accesses)
        if (other->place.base == write->place.base && other->kind != OP_WRITE)
            return false;
    return write->place.bounds.high - (int64_t)write->place.bounds.low > write->operation->size;
}

static void apply_accesses(struct binding *bound) {
    bool is_shared = is_shared_function(bound->frame->solver, bound->callee);
    LIST_EACH (inner, &bound->summary->accesses) {
        if (is_shared && root_of(inner->place.base)->kind != OBJECT_PARAMETER)
            continue;
        bool is_taken_apart = bound->call->flags & OP_HIDES_PICKS && is_plain_scatter(bound->summary, inner);
        address_set starts = translate_object(bound, inner->place.base);
        LIST_EACH (start, &starts) {
            struct access outer = *inner;
            struct address range = somewhere_in(inner->place);
            outer.place = translate_address(bound, &range, *start);
            outer.place.pick.mask |= is_taken_apart ? PICKS_NEXT : 0;
            outer.place.flags |= bound->is_virtual ? IS_VIRTUAL : 0;
            if (bound->body->kind == BODY_PROTOTYPE || bound->body->unit != bound->frame->body->unit ||
                (bound->is_virtual && !outer.entry))
                outer.entry = bound->callee;
            record_access(bound->frame, outer);
        }
    }
}

/* Whether the compiler's own checks, in the caller's file, knew as much of the callee as we do. */
static bool was_seen(const struct frame *frame, const struct body *callee) {
    if (callee->kind == BODY_PROTOTYPE)
        return callee->flags & BODY_IS_FROM_SYSTEM;
    return callee->unit == frame->body->unit && !frame->operation->value && !(frame->operation->flags & OP_IS_WRAPPED);
}

static void apply_callee(struct frame *frame, struct symbol *callee) {
    struct solver *solver = frame->solver;
    uint64_t work_before = solver->work;
    const struct summary *summary = summary_of(solver, callee);
    if (frame->most_work != UINT64_MAX)
        frame->most_work += solver->work - work_before; /* the callee has a budget of its own */
    if (!summary)
        return;
    struct binding bound = {.frame = frame,
                            .call = frame->operation,
                            .arguments = frame->operation,
                            .callee = callee,
                            .body = body_of(callee),
                            .summary = summary,
                            .is_recursive = calls_back(solver, callee, frame->body->symbol),
                            .is_virtual = symbol_in(frame->body, frame->operation->symbol)->kind == SYMBOL_SIGNATURE,
                            .number = ++solver->calls};
    while (bound.arguments > frame->body->operations.items && bound.arguments[-1].code == OP_ARGUMENT)
        bound.arguments--;
    bound.flags = was_seen(frame, bound.body) ? 0 : IS_UNCHECKED;
    if (frame->records && !(bound.call->flags & OP_IS_QUIET))
        apply_accesses(&bound);
    for (size_t i = 0; !frame->records && i < summary->stores.count && solver->work < frame->most_work; i++)
        apply_store(&bound, &summary->stores.items[i]);
    LIST_EACH (translation, &bound.translations)
        free(translation->items);
    free(bound.translations.items);
}

static bool is_function(const struct object *object) {
    return object->kind == OBJECT_SYMBOL && object->symbol->kind == SYMBOL_FUNCTION;
}

static bool has_known_targets(const address_set *pointer) {
    LIST_EACH (target, pointer)
        if (!is_function(target->base))
            return false;
    return pointer->count > 0;
}

void evaluate_call(struct frame *frame) {
    struct symbol *callee = symbol_in(frame->body, frame->operation->symbol);
    /* A std::function from elsewhere may hold any closure of its type, which is too little for an error. */
    if (frame->operation->flags & OP_IS_WRAPPED && frame->solver->is_linking)
        return;
    const address_set *pointer = &frame->values[frame->operation->value];
    for (size_t i = 0; i < pointer->count; i++)
        if (is_function(pointer->items[i].base))
            apply_callee(frame, pointer->items[i].base->symbol);
    if (has_known_targets(pointer))
        return;
    LIST_EACH (target, &callee->targets)
        apply_callee(frame, *target);
    if (!callee->targets.count)
        apply_callee(frame, callee);
}
