#include "footprints/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/regions.h"
#include "core/sanitizer.h"
#include "summaries/loaded.h"
#include "summaries/outside.h"
#include "footprints/linker.h"

enum { DEEPEST_CALL = 8, MOST_TOUCHES = 256, MOST_WORK = 32 * MOST_FOOTPRINT_OPERATIONS };

enum { MADE_UP_SIZE_BITS = 36 };

/* A small share of what a link allows. */
static const struct budget BUDGET = {.component = 2 << 20, .total = 16 << 20};

struct call_frame {
    const struct call_frame *caller;
    struct body *body;
    const struct value *arguments; /* null for the outermost, whose parameters stay */
    unsigned argument_count, depth;
    size_t call;
    bool is_vouched_for, is_quiet;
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
uintptr_t address_of_variable(const struct symbol *variable) {
    const struct place *place = variable->place;
    void *exported = place && !(variable->flags & SYMBOL_IS_STATIC) ? dlsym(RTLD_DEFAULT, place->name) : NULL;
    if (exported)
        return (uintptr_t)exported;
    return place && (uint64_t)distance_of(place) > PLACE_IS_GONE ? (uintptr_t)place->unit->note + distance_of(place)
                                                                 : 0;
}

static uint64_t address_of(const struct symbol *variable) {
    uintptr_t known = address_of_variable(variable);
    return known ? known : FIRST_MADE_UP_ADDRESS + ((uint64_t)variable->number << MADE_UP_SIZE_BITS);
}

static struct value link_address(struct linker *linker, const struct call_frame *frame, const struct symbol *variable) {
    if (!variable)
        return (struct value){0};
    bool is_exempt = frame->is_vouched_for || map_get(&linker->shared, variable->number, 0);
    uint64_t address = address_of(variable);
    linker->result->has_unplaced_globals |=
        address >= FIRST_MADE_UP_ADDRESS && (!variable->place || !distance_of(variable->place));
    int32_t term = add_term(linker, (struct term){.code = FOOT_ADDRESS, .number = address}, 0);
    return (struct value){.term = term, .root = term, .name = variable->name, .flags = is_exempt ? FOOT_ALL_OWN : 0};
}

static bool is_constant(const struct linker *linker, struct value value) {
    return linker->result->terms.items[value.term].code == FOOT_CONSTANT;
}

static struct value link_value(struct linker *linker, const struct call_frame *frame, const struct operation *operation,
                               struct value first, struct value second) {
    struct term term = {.code = operation->code, .bits = operation->size, .first = first.term, .second = second.term};
    struct value result = {.root = first.root, .flags = first.flags, .name = first.name};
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
        result.flags = first.flags & FOOT_LEADS_TO_OWN ? FOOT_ALL_OWN : 0;
        if (is_private(linker, first)) {
            struct value stored = load_from_cell(linker->cells, operation->type);
            stored.flags |= result.flags;
            return stored;
        }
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

static bool is_from_global(const struct linker *linker, int32_t address) {
    const struct term *base = &linker->result->terms.items[base_of(linker, address)];
    return base->code == FOOT_LOAD ? is_from_global(linker, base->first) : base->code == FOOT_ADDRESS;
}

/* Whether it is more than a sum of counters with known bounds, and of values that stay the same in the call. */
static bool has_unknown(const struct linker *linker, int32_t number) {
    const struct term *term = &linker->result->terms.items[number];
    bool is_linear = term->code >= FOOT_CONVERT && term->code <= FOOT_MULTIPLY;
    if (term->code == FOOT_COUNTER || term->code == FOOT_ARRAY || term->code == FOOT_CONVERT)
        return has_unknown(linker, term->first);
    return is_linear ? has_unknown(linker, term->first) || has_unknown(linker, term->second) : is_inner(linker, number);
}

/* A loop's own inspector has the statements of its excerpt, but a stream has made no other claims for them. */
static bool is_in_stream_excerpt(const struct linker *linker) {
    return linker->statement->flags & FOOT_IS_EXCERPT && !linker->is_of_loop;
}

static void add_touch(struct linker *linker, const struct call_frame *frame, const struct operation *operation,
                      struct value address, struct value size) {
    struct touch touch = {.address = address.term,
                          .size = size.term,
                          .tag = operation->type,
                          .flags = operation->flags | (linker->statement->flags & (FOOT_IS_UNCLAIMED | FOOT_IS_SEEN)),
                          .frame = frame->call,
                          .root = address.root,
                          .part = linker->statement->part,
                          .overlapping_parts = linker->statement->picks,
                          .writes = operation->code == FOOT_WRITE,
                          .is_foreign = frame->body->unit != linker->home || address.is_unseen || size.is_unseen ||
                                        is_in_stream_excerpt(linker),
                          .file = file_in(frame->body, operation->file),
                          .line = operation->line,
                          .name = address.name ? address.name : "?"};
    touch.is_in_variable = code_of_base(linker, address.term) == FOOT_ADDRESS;
    touch.is_global = touch.is_in_variable && touch.root;
    touch.base = base_of(linker, address.term);
    touch.is_from_global = is_from_global(linker, address.term);
    touch.may_be_open = !size.term || has_unknown(linker, address.term);
    if (frame->is_quiet || address.flags & FOOT_IS_OWN || is_private(linker, address))
        return;
    LIST_EACH (known, &linker->result->touches)
        if (known->address == touch.address && known->size == touch.size && known->part == touch.part &&
            known->writes == touch.writes && known->is_foreign == touch.is_foreign && known->flags == touch.flags &&
            (!is_lost(linker, touch.address) || (known->frame == touch.frame && known->tag == touch.tag)) &&
            !(touch.flags & FOOT_SETS_CONSTANT))
            return;
    if (linker->result->touches.count < MOST_TOUCHES)
        LIST_APPEND(&linker->result->touches, touch);
    else
        linker->calls.items[frame->call].is_followed = false;
}

static void link_body(struct linker *linker, const struct call_frame *frame);

/* A function with no footprints may store anything in the private memory that it is given. */
static void give_away_arguments(struct linker *linker, const struct linked_call *call) {
    const struct body *prototype = call->callee ? call->callee->prototype : NULL;
    for (unsigned i = 0; i < MOST_FOOTPRINT_ARGUMENTS; i++) {
        *map_at(&linker->escaped, base_of(linker, call->arguments[i].term), 0) = true;
        if (is_private_pointer(linker, call->arguments[i]) && !(prototype && prototype->const_parameters >> i & 1))
            store_in_cell(linker->cells, ANY_TAG, (struct value){0});
    }
}

/* Returns its result. */
static struct value link_call(struct linker *linker, const struct call_frame *caller, const struct operation *operation,
                              const struct value *arguments, unsigned count) {
    struct symbol *callee = symbol_in(caller->body, operation->symbol);
    struct body *body = callee ? callee->footprints : NULL;
    bool can_follow = body && caller->depth < DEEPEST_CALL && linker->work < MOST_WORK &&
                      linker->result->terms.count < MOST_FOOTPRINT_OPERATIONS &&
                      (!callee->body || callee->body->unit == body->unit);
    for (const struct call_frame *frame = caller; frame; frame = frame->caller)
        can_follow &= frame->body != body;
    struct linked_call call = {.callee = callee,
                               .caller = caller->call,
                               .statement = linker->statement,
                               .is_followed = can_follow,
                               .is_quiet = caller->is_quiet || operation->flags & FOOT_IS_QUIET,
                               .is_foreign = !callee || (callee->body && callee->body->unit != linker->home),
                               .is_vouched_for =
                                   caller->is_vouched_for || (callee && map_get(&linker->shared, callee->number, 0))};
    for (unsigned i = 0; i < MOST_FOOTPRINT_ARGUMENTS; i++)
        call.arguments[i] = i < count ? arguments[i] : (struct value){.flags = FOOT_ALL_OWN};
    if (!can_follow)
        give_away_arguments(linker, &call);
    for (size_t i = caller->call; i && call.is_foreign && !call.is_quiet; i = linker->calls.items[i].caller)
        linker->calls.items[i].is_foreign = true;
    if (!callee) {
        linker->calls.items[caller->call].is_opaque |= !call.is_quiet;
        return (struct value){0};
    }
    size_t number = linker->calls.count;
    LIST_APPEND(&linker->calls, call);
    if (can_follow)
        link_body(linker, &(struct call_frame){.caller = caller,
                                               .body = body,
                                               .arguments = arguments,
                                               .argument_count = count,
                                               .depth = caller->depth + 1,
                                               .call = number,
                                               .is_vouched_for = call.is_vouched_for,
                                               .is_quiet = call.is_quiet});
    return linker->calls.items[number].result;
}

static void link_body(struct linker *linker, const struct call_frame *frame) {
    struct body *body = frame->body;
    decode_body(body);
    struct value *values = calloc(body->operations.count + 1, sizeof *values), arguments[MOST_FOOTPRINT_ARGUMENTS];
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
            values[number].is_unseen |= first.is_unseen || second.is_unseen;
        } else if (operation->code <= FOOT_WRITE) {
            add_touch(linker, frame, operation, first, second);
        } else if (operation->code == FOOT_STORE && (is_private(linker, first) || is_lost(linker, first.term))) {
            second.flags |= operation->flags;
            second.name = named ? named->name : second.name;
            second.may_be_shared =
                second.term && !linker->result->terms.items[second.term].bits && !is_private(linker, second);
            store_in_cell(linker->cells, operation->type, second);
            *map_at(&linker->escaped, base_of(linker, second.term), 0) = true;
        } else if (operation->code == FOOT_STORE) {
            if (linker->statement->flags & FOOT_IS_EXCERPT) {
                LIST_APPEND(&linker->stores, (struct store){base_of(linker, first.term), operation->type});
                linker->has_moved_pointer |=
                    second.term && !linker->result->terms.items[second.term].bits && !is_private(linker, second);
            }
            *map_at(&linker->escaped, base_of(linker, second.term), 0) = true;
        } else if (operation->code == FOOT_ARGUMENT && argument_count < MOST_FOOTPRINT_ARGUMENTS) {
            first.flags |= operation->flags;
            first.name = named ? named->name : first.name;
            arguments[argument_count++] = first;
        } else if (operation->code == FOOT_CALL) {
            values[number] = link_call(linker, frame, operation, arguments, argument_count);
            values[number].is_unseen = true;
            argument_count = 0;
        } else if (operation->code == FOOT_RETURN) {
            linker->calls.items[frame->call].result = first;
        } else if (operation->code == FOOT_SHARE && named) {
            *map_at(&linker->shared, named->number, 0) = true;
        } else if (operation->code == FOOT_DESTRUCTOR && named) {
            linker->result->flags |= may_leave_record(named) ? FOOT_SHOWS_ARGUMENTS | FOOT_SHOWS_REACHED : 0;
        } else if (operation->code == FOOT_MEMBER) {
            uint64_t bits = members_in((struct bytes){operation->offset, operation->offset + operation->size});
            struct members used = {.written = operation->flags ? bits : 0, .read = operation->flags ? 0 : bits};
            add_member_use(linker, operation, operation->type, used, false);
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
                *load = (struct term){.code = FOOT_VARYING, .number = IS_REPLACED};
        LIST_EACH (store, &linker->stores)
            if (load->code == FOOT_LOAD && (store->tag == tag || store->tag == ANY_TAG) &&
                (store->tag & 1 || store->base == base_of(linker, load->first)))
                *load = (struct term){.code = FOOT_VARYING, .number = IS_REPLACED};
    }
}

static void drop_unused_terms(struct linked_footprints *result) {
    struct term *terms = result->terms.items;
    int32_t *numbers = calloc(result->terms.count, sizeof *numbers);
    if (!numbers)
        fatal("out of memory");
    LIST_EACH (touch, &result->touches)
        numbers[touch->address] = numbers[touch->size] = 1;
    LIST_EACH (root, &result->roots)
        numbers[root->address] = 1;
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
        touch->base = numbers[touch->base];
    }
    LIST_EACH (root, &result->roots)
        root->address = numbers[root->address];
    free(numbers);
}

static void finish(struct linker *linker, const struct body *site) {
    struct linked_footprints *result = linker->result;
    bool is_needed = false;
    forget_changed_loads(linker);
    start_solver(&linker->solver, &linker->program, BUDGET);
    if (site)
        find_roots(linker);
    release_solver(&linker->solver);
    LIST_EACH (touch, &result->touches)
        is_needed |= touch->is_foreign || (touch->flags & FOOT_IS_SEEN && touch->is_updated);
    if (!is_needed)
        result->touches.count = 0;
    drop_unused_terms(result);
}

static void release_footprints(struct linked_footprints *footprints) {
    LIST_EACH (territory, &footprints->territories)
        release_territory(*territory);
    free(footprints->territories.items);
    free(footprints->roots.items);
    free(footprints->members.items);
    free(footprints->terms.items);
    free(footprints->touches.items);
    free(footprints);
}

/* Returns null if a cell has misled it. */
static struct linked_footprints *try_link(uint64_t key, const member_uses *stream_members, struct cells *cells) {
    struct linker linker = {.program = read_loaded_program(),
                            .result = calloc(1, sizeof *linker.result),
                            .stream_members = stream_members,
                            .cells = cells};
    if (!linker.result)
        fatal("out of memory");
    add_term(&linker, (struct term){.code = FOOT_UNKNOWN}, 0);
    LIST_APPEND(&linker.calls, (struct linked_call){0});
    const struct symbol *symbol = find_symbol(&linker.program, key);
    struct body *site = symbol ? symbol->footprints : NULL;
    if (site) {
        linker.home = site->unit;
        linker.is_undone = site->flags & BODY_IS_UNDONE;
        linker.is_of_loop = site->flags & BODY_IS_OF_LOOP;
        link_body(&linker, &(struct call_frame){.body = site});
    }
    if (cells->has_misled) {
        release_footprints(linker.result);
        linker.result = NULL;
    } else {
        finish(&linker, site);
    }
    free(linker.tags.items);
    free(linker.calls.items);
    free(linker.stores.items);
    map_release(&linker.numbers);
    map_release(&linker.shared);
    map_release(&linker.escaped);
    map_release(&linker.territories);
    release_program(&linker.program);
    return linker.result;
}

static struct linked_footprints *link_loaded(uint64_t key, const member_uses *stream_members) {
    enum { TRIES_WITH_CELLS = 3 };
    struct cells cells = {0};
    struct linked_footprints *result;
    for (int tries = 1; !(result = try_link(key, stream_members, &cells)); tries++) {
        restart_cells(&cells);
        cells.are_unsteady |= tries == TRIES_WITH_CELLS;
    }
    free(cells.all.items);
    return result;
}

/* Threads that come at once each do the work. */
struct linked_footprints *link_footprints(struct spar_footprints *footprints) {
    void *known = __atomic_load_n(&footprints->state, __ATOMIC_ACQUIRE);
    if (!known) {
        int saved_errno = errno;
        struct linked_footprints *made =
            link_loaded(footprints->key, footprints->stream ? &link_footprints(footprints->stream)->members : NULL);
        errno = saved_errno;
        announce_release(&footprints->state);
        if (__atomic_compare_exchange_n(&footprints->state, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return made;
        release_footprints(made);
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
