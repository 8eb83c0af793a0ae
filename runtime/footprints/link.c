#include "footprints/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/regions.h"
#include "core/sanitizer.h"
#include "summaries/loaded.h"
#include "summaries/reach.h"

enum { DEEPEST_CALL = 8, MOST_ARGUMENTS = 32, MOST_TOUCHES = 256, MOST_WORK = 32 * MOST_FOOTPRINT_OPERATIONS };

enum { MADE_UP_SIZE_BITS = 36 };

/* What is known of a value, whatever the run. */
struct value {
    int32_t term, root;
    unsigned flags; /* those of an argument */
};

struct linker {
    struct program program;
    struct linked_footprints *result;
    const struct unit *home;
    struct map numbers;    /* of the terms so far, plus 1 */
    struct map shared;     /* by symbol number */
    LIST_OF(int32_t) tags; /* by term, for loads */
    const struct operation *statement;
    unsigned work;
    bool asks_about_frees;
};

struct call_frame {
    const struct call_frame *caller;
    struct body *body;
    const struct value *arguments; /* null for the outermost, whose parameters stay */
    unsigned argument_count, depth;
    bool is_vouched_for;
};

static int32_t add_term(struct linker *linker, struct term term, int32_t tag) {
    uint64_t kind = (uint64_t)term.code << 56 | (uint64_t)(uint8_t)term.bits << 48;
    size_t *number = map_at(&linker->numbers, kind | (uint64_t)term.first << 24 | term.second, term.number);
    if (!*number) {
        LIST_APPEND(&linker->result->terms, term);
        LIST_APPEND(&linker->tags, tag);
        *number = linker->result->terms.count;
    }
    return (int32_t)*number - 1;
}

/* A program may hold its own copy of a library's variable. */
static uint64_t address_of(const struct symbol *variable) {
    const struct place *place = variable->place;
    void *exported = place && !(variable->flags & SYMBOL_IS_STATIC) ? dlsym(RTLD_DEFAULT, place->name) : NULL;
    if (exported)
        return (uintptr_t)exported;
    if (place && (uint64_t)distance_of(place) > PLACE_IS_GONE)
        return (uintptr_t)place->unit->note + distance_of(place);
    return FIRST_MADE_UP_ADDRESS + ((uint64_t)variable->number << MADE_UP_SIZE_BITS);
}

static struct value link_address(struct linker *linker, const struct call_frame *frame, const struct symbol *variable) {
    if (!variable)
        return (struct value){0};
    bool is_exempt = frame->is_vouched_for || map_get(&linker->shared, variable->number, 0);
    int32_t term = add_term(linker, (struct term){.code = FOOT_ADDRESS, .number = address_of(variable)}, 0);
    return (struct value){.term = term, .root = term, .flags = is_exempt ? FOOT_IS_OWN | FOOT_LEADS_TO_OWN : 0};
}

static bool is_constant(const struct linker *linker, struct value value) {
    return linker->result->terms.items[value.term].code == FOOT_CONSTANT;
}

static struct value link_value(struct linker *linker, const struct call_frame *frame, const struct operation *operation,
                               struct value first, struct value second) {
    struct term term = {.code = operation->code, .bits = operation->size, .first = first.term, .second = second.term};
    struct value result = {.root = first.root, .flags = first.flags};
    switch (term.code) {
    case FOOT_ADDRESS:
        return link_address(linker, frame, symbol_in(frame->body, operation->symbol));
    case FOOT_PARAMETER:
        if (frame->arguments)
            return (unsigned)operation->offset < frame->argument_count ? frame->arguments[operation->offset] : result;
        term.number = operation->offset;
        result.root = add_term(linker, term, 0);
        break;
    case FOOT_CONSTANT:
        term.number = (int64_t)((uint64_t)(uint32_t)operation->shift << 32 | (uint32_t)operation->offset);
        break;
    case FOOT_COUNTER:
        term.number = linker->work; /* two loops of one length are still two */
        result = (struct value){0};
        break;
    case FOOT_LOAD:
        result.flags = first.flags & FOOT_LEADS_TO_OWN ? FOOT_IS_OWN | FOOT_LEADS_TO_OWN : 0;
        if (first.flags & FOOT_IS_UNSETTLED)
            term = (struct term){.code = FOOT_VARYING};
        result.root = first.root ? add_term(linker, term, operation->type) : 0;
        break;
    case FOOT_OFFSET:
        result.root = is_constant(linker, second) ? first.root : 0;
        break;
    case FOOT_ARRAY:
    case FOOT_CONVERT:
        break;
    default:
        result = (struct value){0};
    }
    result.term = add_term(linker, term, operation->type);
    return result;
}

static bool is_in_variable(const struct linker *linker, int32_t address) {
    const struct term *term = &linker->result->terms.items[address];
    bool has_base = term->code == FOOT_OFFSET || term->code == FOOT_ARRAY || term->code == FOOT_CONVERT;
    return has_base ? is_in_variable(linker, term->first) : term->code == FOOT_ADDRESS;
}

static void add_touch(struct linker *linker, const struct call_frame *frame, const struct operation *operation,
                      struct value address, struct value size) {
    struct touch touch = {.address = address.term,
                          .size = size.term,
                          .tag = operation->type,
                          .flags = operation->flags | (linker->statement->flags & FOOT_IS_UNCLAIMED),
                          .root = address.root,
                          .part = linker->statement->part,
                          .overlapping_parts = linker->statement->picks,
                          .writes = operation->code == FOOT_WRITE,
                          .is_foreign = frame->body->unit != linker->home,
                          .file = file_in(frame->body, operation->file),
                          .line = operation->line};
    touch.is_in_variable = is_in_variable(linker, address.term);
    touch.is_global = touch.is_in_variable && touch.root;
    if (address.flags & FOOT_IS_OWN || is_constant(linker, address))
        return;
    LIST_EACH (known, &linker->result->touches)
        if (known->address == touch.address && known->size == touch.size && known->part == touch.part &&
            known->writes == touch.writes && known->is_foreign == touch.is_foreign && known->flags == touch.flags &&
            !(touch.flags & FOOT_SETS_CONSTANT))
            return;
    if (linker->result->touches.count < MOST_TOUCHES)
        LIST_APPEND(&linker->result->touches, touch);
    else
        linker->result->is_whole = false;
}

static void link_body(struct linker *linker, const struct call_frame *frame);

static void link_call(struct linker *linker, const struct call_frame *caller, struct symbol *callee,
                      const struct value *arguments, unsigned count) {
    struct body *body = callee ? callee->footprints : NULL;
    bool can_follow = body && caller->depth < DEEPEST_CALL && linker->work < MOST_WORK &&
                      linker->result->terms.count < MOST_FOOTPRINT_OPERATIONS &&
                      (!callee->body || callee->body->unit == body->unit);
    for (const struct call_frame *frame = caller; frame; frame = frame->caller)
        can_follow &= frame->body != body;
    if (!can_follow) {
        linker->result->is_whole = false;
        return;
    }
    if (!caller->depth && linker->asks_about_frees)
        linker->result->may_free |= may_free_lasting_memory(&linker->program, callee);
    link_body(linker, &(struct call_frame){.caller = caller,
                                           .body = body,
                                           .arguments = arguments,
                                           .argument_count = count,
                                           .depth = caller->depth + 1,
                                           .is_vouched_for =
                                               caller->is_vouched_for || map_get(&linker->shared, callee->number, 0)});
}

static void link_body(struct linker *linker, const struct call_frame *frame) {
    struct body *body = frame->body;
    decode_body(body);
    struct value *values = calloc(body->operations.count + 1, sizeof *values), arguments[MOST_ARGUMENTS];
    if (!values)
        fatal("out of memory");
    unsigned argument_count = 0;
    for (size_t number = 1; number <= body->operations.count; number++, linker->work++) {
        const struct operation *operation = &body->operations.items[number - 1];
        if ((size_t)operation->value >= number || (size_t)operation->other >= number || operation->code < FOOT_UNKNOWN)
            fatal("the summary of '%s' is damaged; compile its file again", body->symbol->name);
        struct value first = values[operation->value], second = values[operation->other];
        struct symbol *named = symbol_in(body, operation->symbol);
        if (!frame->depth)
            linker->statement = operation;
        if (operation->code < FOOT_READ) {
            values[number] = link_value(linker, frame, operation, first, second);
        } else if (operation->code <= FOOT_WRITE) {
            add_touch(linker, frame, operation, first, second);
        } else if (operation->code == FOOT_ARGUMENT && argument_count < MOST_ARGUMENTS) {
            first.flags |= operation->flags;
            arguments[argument_count++] = first;
        } else if (operation->code == FOOT_CALL) {
            link_call(linker, frame, named, arguments, argument_count);
            argument_count = 0;
        } else if (operation->code == FOOT_SHARE && named) {
            *map_at(&linker->shared, named->number, 0) = true;
        }
    }
    free(values);
}

/* In `job->out = malloc(n); job->out[0] = 1;` the pointer's value before the call says nothing. */
static void forget_changed_loads(struct linker *linker) {
    struct linked_footprints *result = linker->result;
    for (size_t i = 0; i < result->terms.count; i++) {
        struct term *load = &result->terms.items[i];
        int32_t tag = linker->tags.items[i];
        LIST_EACH (touch, &result->touches)
            if (load->code == FOOT_LOAD && touch->writes &&
                (touch->address == load->first || (tag & 1 && touch->tag == tag)))
                *load = (struct term){.code = FOOT_VARYING};
    }
}

static void drop_unused_terms(struct linked_footprints *result) {
    struct term *terms = result->terms.items;
    int32_t *numbers = calloc(result->terms.count, sizeof *numbers);
    if (!numbers)
        fatal("out of memory");
    LIST_EACH (touch, &result->touches)
        numbers[touch->address] = numbers[touch->size] = 1;
    for (size_t i = result->terms.count; i--;)
        if (numbers[i])
            numbers[terms[i].first] = numbers[terms[i].second] = 1;
    numbers[0] = 0;
    int32_t kept = 1;
    for (size_t i = 1; i < result->terms.count; i++) {
        if (!numbers[i])
            continue;
        numbers[i] = kept;
        terms[kept] = terms[i];
        terms[kept].first = numbers[terms[i].first];
        terms[kept].second = numbers[terms[i].second];
        kept++;
    }
    result->terms.count = kept;
    LIST_EACH (touch, &result->touches) {
        touch->address = numbers[touch->address];
        touch->size = numbers[touch->size];
    }
    free(numbers);
}

static void finish(struct linker *linker) {
    struct linked_footprints *result = linker->result;
    bool has_foreign = false;
    LIST_EACH (touch, &result->touches)
        has_foreign |= touch->is_foreign;
    forget_changed_loads(linker);
    if (!has_foreign)
        result->touches.count = 0;
    drop_unused_terms(result);
}

static struct linked_footprints *link_loaded(uint64_t key) {
    struct linker linker = {.program = read_loaded_program(), .result = calloc(1, sizeof *linker.result)};
    if (!linker.result)
        fatal("out of memory");
    add_term(&linker, (struct term){.code = FOOT_UNKNOWN}, 0);
    const struct symbol *symbol = find_symbol(&linker.program, key);
    if (symbol && symbol->footprints) {
        linker.result->is_whole = true;
        linker.home = symbol->footprints->unit;
        linker.asks_about_frees = symbol->footprints->flags & BODY_IS_UNDONE;
        link_body(&linker, &(struct call_frame){.body = symbol->footprints});
    }
    finish(&linker);
    free(linker.tags.items);
    map_release(&linker.numbers);
    map_release(&linker.shared);
    release_program(&linker.program);
    return linker.result;
}

/* Threads that come at once each do the work. */
struct linked_footprints *link_footprints(struct spar_footprints *footprints) {
    void *known = __atomic_load_n(&footprints->state, __ATOMIC_ACQUIRE);
    if (!known) {
        int saved_errno = errno;
        struct linked_footprints *made = link_loaded(footprints->key);
        errno = saved_errno;
        announce_release(&footprints->state);
        if (__atomic_compare_exchange_n(&footprints->state, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return made;
        free(made->terms.items);
        free(made->touches.items);
        free(made);
    }
    announce_acquire(&footprints->state);
    return known;
}

bool must_be_compared(const struct touch *first, const struct touch *second) {
    if (!(first->writes || second->writes) || !(first->is_foreign || second->is_foreign))
        return false;
    if (first == second && first->flags & FOOT_SETS_CONSTANT)
        return false;
    return !first->root || first->root != second->root;
}
