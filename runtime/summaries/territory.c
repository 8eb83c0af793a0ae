#include "summaries/territory.h"

#include "core/fatal.h"
#include "summaries/objects.h"
#include "summaries/footprints.h"

#include <stdlib.h>

#define NO_STATE SIZE_MAX

static bool is_struct(int32_t type) {
    return type > UNTYPED;
}

static size_t state_behind(struct territory *territory, size_t holder, const struct object *object) {
    int32_t argument = territory->states.items[holder].argument;
    LIST_EACH (link, &territory->links)
        if (link->from == holder && link->place.low == object->bytes.low && link->place.high == object->bytes.high)
            return link->to;
    size_t found = 0;
    for (; found < territory->states.count; found++) {
        const struct territory_state *state = &territory->states.items[found];
        if (is_struct(object->type) && state->type == object->type && state->argument == argument)
            break;
    }
    bool is_row = object->type != IMAGINED_TYPE && !is_struct(object->type) &&
                  (int64_t)object->bytes.high - object->bytes.low > (int64_t)sizeof(void *);
    if (found == territory->states.count)
        LIST_APPEND(&territory->states,
                    (struct territory_state){.argument = argument, .type = is_row ? ROW_TYPE : object->type});
    LIST_APPEND(&territory->links, (struct territory_link){.from = holder, .to = found, .place = object->bytes});
    return found;
}

/* An integer in memory leads to a file, if to anything. */
static size_t state_of(struct territory *territory, const struct object *object) {
    if (object->kind == OBJECT_PARAMETER && object->number < MOST_FOOTPRINT_ARGUMENTS) {
        territory->states.items[object->number].type = object->type;
        return (size_t)object->number;
    }
    size_t holder = object->parent ? state_of(territory, object->parent) : NO_STATE;
    if (holder == NO_STATE || (object->kind == OBJECT_POINTEE && !object->type))
        return NO_STATE;
    size_t state = state_behind(territory, holder, object);
    if (object->kind == OBJECT_REACHABLE)
        territory->states.items[state].flags |= STATE_IS_ENDLESS;
    return state;
}

static void widen(struct bytes *range, struct bytes bytes) {
    *range = range->low < range->high ? bytes_around(*range, bytes) : bytes;
}

/* To call a library is to say that its calls may overlap, unless they are given the same pointer. */
static void add_access(struct territory_state *state, const struct access *access) {
    struct bytes bytes = access->place.bounds;
    bool writes = access->kind != OP_READ;
    if (access->body->kind == BODY_PROTOTYPE || access->kind == OP_FREE ||
        access->operation->flags & (OP_IS_INPUT | OP_IS_OUTPUT)) {
        state->flags |= (access->kind == OP_FREE ? STATE_IS_FREED : 0) | (writes ? STATE_IS_WRITTEN : 0);
        if (bytes.low > -NO_BOUND / 2 || access->kind == OP_FREE)
            widen(writes ? &state->written : &state->read, is_open(bytes) ? (struct bytes){0, 1} : bytes);
        return;
    }
    *(writes ? &state->members.written : &state->members.read) |= members_in(bytes);
    state->flags |=
        (writes ? STATE_IS_WRITTEN : STATE_IS_READ) | (access->place.pick.mask & ~PICKS_NEXT ? STATE_IS_PICKED : 0);
    if (is_open(bytes))
        state->flags |= STATE_IS_OPEN | (access->operation->flags & OP_IS_STRING ? STATE_IS_STRING : 0);
    else
        widen(writes ? &state->written : &state->read, bytes);
}

static bool is_read_too(const struct summary *summary, const struct object *object) {
    LIST_EACH (access, &summary->accesses)
        if (access->place.base == object && access->kind == OP_READ && access->body->kind != BODY_PROTOTYPE)
            return true;
    return false;
}

/* What all items reach alike is the link's to judge. */
static void add_global_access(struct territory *territory, const struct summary *summary, const struct access *write) {
    const struct object *object = write->place.base;
    territory->writes_globals = true;
    territory->hides_writes |= write->place.pick.mask & ~PICKS_NEXT;
    territory->updates_globals |=
        object->parent && object->parent->parent && write->place.pick.mask && is_read_too(summary, object);
}

static bool has_written_type(const struct territory *territory, const struct territory_state *state) {
    LIST_EACH (other, &territory->states)
        if (other->flags & STATE_IS_WRITTEN &&
            (other == state || (is_struct(state->type) && other->type == state->type)))
            return true;
    return false;
}

static void find_what_matters(struct territory *territory) {
    struct territory_state *states = territory->states.items;
    LIST_EACH (state, &territory->states)
        state->flags |= has_written_type(territory, state) || state->flags & STATE_IS_CONTESTED ? STATE_MATTERS : 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        LIST_EACH (link, &territory->links) {
            has_changed |= states[link->to].flags & ~states[link->from].flags & STATE_MATTERS;
            states[link->from].flags |= states[link->to].flags & STATE_MATTERS;
        }
    }
}

/* As in `names[k] = text`, where k is a closure's argument.  The summaries have compared those, and no two elements of a
   container own the same storage. */
static bool is_closures_element(const struct access *access) {
    const struct object *object = access->place.base;
    if (!(access->place.pick.mask & ~PICKS_NEXT) || is_struct(object->type))
        return false;
    while (object && object->type != IMAGINED_TYPE)
        object = object->parent;
    return object;
}

struct territory *find_territory(struct solver *solver, struct symbol *function) {
    const struct body *body = body_of(function);
    const struct summary *summary = body && body->kind == BODY_FUNCTION ? summary_of(solver, function) : NULL;
    if (!summary)
        return NULL;
    struct territory *territory = calloc(1, sizeof *territory);
    if (!territory)
        fatal("out of memory");
    for (int32_t argument = 0; argument < MOST_FOOTPRINT_ARGUMENTS; argument++)
        LIST_APPEND(&territory->states, (struct territory_state){.argument = argument});
    LIST_EACH (access, &summary->accesses) {
        const struct object *root = root_of(access->place.base);
        bool is_global = root->kind == OBJECT_SYMBOL && root->symbol->kind == SYMBOL_VARIABLE;
        if (access->place.flags & (IS_LOCKED | IS_PRINT))
            continue;
        size_t state = is_closures_element(access) ? NO_STATE : state_of(territory, access->place.base);
        territory->hides_writes |= is_closures_element(access) && access->kind != OP_READ;
        territory->frees |= access->kind == OP_FREE && (is_global || root->kind == OBJECT_PARAMETER);
        if (state != NO_STATE)
            add_access(&territory->states.items[state], access);
        else if (is_global && access->kind != OP_READ)
            add_global_access(territory, summary, access);
    }
    find_what_matters(territory);
    return territory;
}

void contest(struct territory *territory, size_t state) {
    territory->states.items[state].flags |= STATE_IS_CONTESTED;
    find_what_matters(territory);
}

void narrow_to_updated_members(struct territory *territory) {
    LIST_EACH (state, &territory->states) {
        bool is_kept = is_updated(state) && state->members.read & state->members.written &&
                       !(state->flags & (STATE_IS_ENDLESS | STATE_IS_PICKED));
        state->flags &= ~(STATE_MATTERS | (is_kept ? 0 : STATE_IS_WRITTEN));
    }
    find_what_matters(territory);
}

bool leads_to_what_matters(const struct territory *territory, size_t state) {
    LIST_EACH (link, &territory->links)
        if (link->from == state && territory->states.items[link->to].flags & STATE_MATTERS)
            return true;
    return false;
}

void release_territory(struct territory *territory) {
    if (!territory)
        return;
    free(territory->states.items);
    free(territory->links.items);
    free(territory);
}
