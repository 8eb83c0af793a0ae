/* Finds the calls that formulas do not cover, and the arguments from which their territories are walked. */
#include "footprints/linker.h"

#include <sys/param.h>

#include "footprints/territories.h"
#include "summaries/outside.h"

static void compare_touches(struct linker *linker, struct touch *touch, const struct touch *other) {
    struct linked_call *calls = linker->calls.items;
    if (calls[touch->frame].statement != calls[other->frame].statement || !tags_may_meet(touch, other))
        return;
    if (is_lost(linker, touch->address)) {
        calls[touch->frame].is_loose |= other->writes;
    } else if (touch->base == other->base) {
        touch->is_updated |= touch->writes != other->writes;
        touch->is_in_string |= other->flags & FOOT_IS_STRING;
    }
}

static struct territory *territory_of(struct linker *linker, struct symbol *function) {
    struct linked_footprints *result = linker->result;
    if (!map_get(&linker->territories, function->number, 0)) {
        struct territory *territory = lasting_territory(&linker->solver, function);
        if (territory && linker->is_of_loop)
            narrow_to_updated_members(territory);
        LIST_APPEND(&result->territories, territory);
        *map_at(&linker->territories, function->number, 0) = result->territories.count;
    }
    return result->territories.items[map_get(&linker->territories, function->number, 0) - 1];
}

/* Whether no access without a formula can be to the array that the argument points to. */
static bool has_own_formulas(const struct linker *linker, const struct linked_call *call,
                             const struct territory *territory, int32_t argument) {
    int32_t base = base_of(linker, call->arguments[argument].term);
    if (!territory || !call->is_followed || map_get(&linker->escaped, base, 0))
        return false;
    LIST_EACH (link, &territory->links)
        if (link->to == (size_t)argument)
            return false;
    bool is_written = false;
    LIST_EACH (own, &linker->result->touches) {
        is_written |= own->base == base && own->writes;
        LIST_EACH (other, &linker->result->touches)
            if (own->base == base && is_lost(linker, other->address) && tags_may_meet(own, other))
                return false;
    }
    return is_written;
}

/* A variadic function's last parameter stands for all the rest. */
static int32_t parameter_for(const struct linked_call *call, int32_t argument) {
    const struct body *body = call->callee->body;
    return body && body->flags & BODY_IS_VARIADIC ? MIN(argument, (int32_t)body->parameter_count - 1) : argument;
}

static void add_root(struct linker *linker, const struct linked_call *call, const struct territory *territory,
                     int32_t argument) {
    /* A loop's inspector has what its own calls are given, and the link has the globals. */
    bool is_loops_own = !call->caller && !(call->statement->flags & FOOT_IS_EXCERPT);
    if (linker->is_of_loop &&
        (!territory || call->is_vouched_for ||
         (is_loops_own && !leads_to_what_matters(territory, (size_t)parameter_for(call, argument)))))
        return;
    struct territory_root root = {.territory = territory,
                                  .argument = parameter_for(call, argument),
                                  .address = territory ? call->arguments[argument].term : 0,
                                  .part = call->statement->part,
                                  .overlapping_parts = call->statement->picks,
                                  .flags = call->statement->flags | call->arguments[argument].flags,
                                  .has_formulas = call->is_followed && !linker->cells->has_lost_pointer,
                                  .has_own_formulas = has_own_formulas(linker, call, territory, argument),
                                  .is_foreign = call->is_foreign,
                                  .is_contested = call->is_contested,
                                  .function = call->callee->name,
                                  .name = call->arguments[argument].name ? call->arguments[argument].name
                                                                         : call->callee->name};
    LIST_APPEND(&linker->result->roots, root);
}

static bool is_out_of_reach(const struct linker *linker, struct value argument) {
    return (argument.flags & FOOT_ALL_OWN) == FOOT_ALL_OWN || argument.flags & FOOT_IS_UNSETTLED ||
           is_private(linker, argument);
}

static bool has_argument_in_reach(const struct linker *linker, const struct linked_call *call) {
    bool reaches = false;
    for (int32_t i = 0; i < MOST_FOOTPRINT_ARGUMENTS; i++)
        reaches |=
            !is_out_of_reach(linker, call->arguments[i]) && !linker->result->terms.items[call->arguments[i].term].bits;
    return reaches;
}

static bool may_reach_shared_memory(const struct linker *linker, const struct linked_call *call) {
    while (call->caller)
        call = &linker->calls.items[call->caller];
    return has_argument_in_reach(linker, call) || may_follow_globals(call->callee);
}

/* Whether the call changes anything to which a pointer in its caller's private memory leads. */
static bool follows_private_pointer(struct linker *linker, const struct linked_call *call) {
    if (!call->caller || !may_reach_shared_memory(linker, call))
        return false;
    for (int32_t i = 0; i < MOST_FOOTPRINT_ARGUMENTS; i++) {
        bool may_lead_out =
            is_private_pointer(linker, call->arguments[i]) && !(call->arguments[i].flags & FOOT_LEADS_TO_OWN);
        const struct territory *territory = may_lead_out ? territory_of(linker, call->callee) : NULL;
        if (territory && leads_to_what_matters(territory, (size_t)i))
            return true;
    }
    return false;
}

static bool is_only_opaque(const struct linked_call *call) {
    return call->is_followed && !call->is_loose && !call->is_contested;
}

static void leave_to_caller(struct linker *linker, const struct linked_call *call) {
    struct linked_call *caller = &linker->calls.items[call->caller];
    *(is_only_opaque(call) ? &caller->is_opaque : &caller->is_loose) = true;
}

/* Where an argument has no formula either, the caller's territory takes it in. */
static void add_roots(struct linker *linker, const struct linked_call *call) {
    struct linked_footprints *result = linker->result;
    linker->calls.items[call->caller].is_opaque |= call->is_opaque;
    if (follows_private_pointer(linker, call))
        leave_to_caller(linker, call);
    if (!linker->is_undone && !has_argument_in_reach(linker, call) && !may_follow_globals(call->callee))
        return;
    const struct territory *territory = territory_of(linker, call->callee);
    for (int32_t i = 0; i < MOST_FOOTPRINT_ARGUMENTS; i++) {
        if (is_out_of_reach(linker, call->arguments[i]) ||
            (territory && !(territory->states.items[parameter_for(call, i)].flags & STATE_MATTERS)))
            continue;
        if (!territory) {
            const struct body *prototype = call->callee->prototype;
            result->hides_argument_writes |= prototype && !(prototype->const_parameters >> i & 1) &&
                                             linker->result->terms.items[call->arguments[i].term].bits == 0;
        } else if (!is_lost(linker, call->arguments[i].term) && !(call->caller && linker->has_moved_pointer)) {
            add_root(linker, call, territory, i);
        } else if (call->caller) {
            leave_to_caller(linker, call);
        } else {
            add_root(linker, call, NULL, i);
        }
    }
    if (!territory || call->is_vouched_for || is_only_opaque(call))
        return;
    result->hides_global_writes |= territory->writes_globals && !call->is_followed;
    if (territory->updates_globals)
        add_root(linker, call, NULL, 0);
}

static bool reaches_shared_memory(const struct linker *linker, const struct linked_call *call) {
    return !call->caller && has_argument_in_reach(linker, call);
}

static bool find_walks(struct linker *linker) {
    struct linked_call *calls = linker->calls.items;
    bool has_walk = false;
    LIST_EACH (touch, &linker->result->touches)
        calls[touch->frame].walks |= is_lost(linker, touch->address);
    for (size_t i = linker->calls.count; --i;) {
        calls[i].walks |= !calls[i].is_followed && !calls[i].is_quiet && calls[i].callee->body;
        calls[calls[i].caller].walks |= calls[i].walks;
        has_walk |= calls[i].walks && reaches_shared_memory(linker, &calls[i]);
    }
    return has_walk;
}

/* All rows are of one type, so they count only where the compiler has seen a common origin. */
static bool may_be_contested(const struct linker *linker, const struct linked_call *call,
                             const struct territory_state *state) {
    struct value argument = call->arguments[state->argument];
    return !is_out_of_reach(linker, argument) &&
           (state->type > UNTYPED || (state->type == ROW_TYPE && argument.flags & FOOT_SHARES_ROOT));
}

static void add_members_of_call(struct linker *linker, const struct linked_call *call) {
    const struct territory *territory = reaches_shared_memory(linker, call) ? territory_of(linker, call->callee) : NULL;
    for (size_t i = 0; territory && i < territory->states.count; i++) {
        const struct territory_state *state = &territory->states.items[i];
        if (may_be_contested(linker, call, state))
            add_member_use(linker, call->statement, state->type, state->members, call->walks);
    }
}

static void find_contests(struct linker *linker) {
    if (!find_walks(linker))
        return;
    for (size_t i = 1; i < linker->calls.count && !linker->stream_members; i++)
        add_members_of_call(linker, &linker->calls.items[i]);
    const member_uses *uses = linker->stream_members ? linker->stream_members : &linker->result->members;
    for (size_t i = 1; i < linker->calls.count; i++) {
        struct linked_call *call = &linker->calls.items[i];
        struct territory *territory =
            call->walks && reaches_shared_memory(linker, call) ? territory_of(linker, call->callee) : NULL;
        for (size_t j = 0; territory && j < territory->states.count; j++) {
            const struct territory_state *state = &territory->states.items[j];
            if (!may_be_contested(linker, call, state) || !is_contested(uses, call->statement->part, state->type))
                continue;
            contest(territory, j);
            call->is_contested = true;
        }
    }
}

static void add_untold(struct linker *linker, const struct linked_call *call) {
    if (linker->is_of_loop)
        linker->result->untold_callee = call->callee->name;
    else
        add_root(linker, call, NULL, 0);
}

void find_roots(struct linker *linker) {
    LIST_EACH (touch, &linker->result->touches)
        LIST_EACH (other, &linker->result->touches)
            compare_touches(linker, touch, other);
    if (!linker->is_undone && !linker->is_of_loop)
        find_contests(linker);
    for (size_t i = linker->calls.count; --i;) {
        const struct linked_call *call = &linker->calls.items[i];
        if (!call->caller && call->statement->flags & FOOT_IS_UNTOLD)
            add_untold(linker, call);
        else if (!call->is_quiet && (call->is_loose || call->is_opaque || call->is_contested || !call->is_followed))
            add_roots(linker, call);
        const struct territory *territory =
            linker->is_undone && !call->caller ? territory_of(linker, call->callee) : NULL;
        linker->result->frees |= territory && territory->frees;
        linker->result->hides_element_writes |=
            territory && territory->hides_writes && (call->is_opaque || !call->is_followed);
        linker->result->flags |= call->statement->flags;
    }
}
