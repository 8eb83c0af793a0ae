/* When a part leaves the loop, the parts before it are ahead.  Decides what of their work is put back, and how. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "stream/check/check.h"
#include "stream/check/race-messages.h"
#include "stream/plan/addresses.h"
#include "stream/check/later-uses.h"
#include "stream/check/reuse.h"
#include "summaries/footprints.h"
#include "syntax/stages.h"
#include "spar/abi-stream.h"

/* Up to this size, bytes are saved with every item.  More are logged when they are written. */
static const HOST_WIDE_INT MOST_SAVED_BYTES = 256;

namespace {

struct rewinder {
    stream_plan *plan;
    unsigned last_jumper = SOURCE, last_leaver = SOURCE;
    hash_set<const use *> rewound, read_late;
    auto_vec<const use *> frees;        /* by any part but the epilogue */
    hash_set<gimple *> writes_to_freed; /* statements whose target may be gone when the loop is left */
};

} // namespace

/* Putting back a pointer whose target is gone would do harm. */
static bool leads_to_freed(rewinder *state, tree variable, unsigned part) {
    for (const use *freeing : state->frees) {
        if (freeing->where->part != part)
            continue;
        hash_set<object *> reachable;
        collect_reachable(state->plan->analysis, variable, freeing->statement, &reachable);
        for (object *thing = freeing->base;; thing = thing->parent) {
            if (reachable.contains(thing))
                return true;
            if (!is_derived(thing))
                break;
        }
    }
    return false;
}

/* The same for the pointers that a store overwrites. */
static bool overwrites_freed(rewinder *state, const use &write) {
    addresses targets;
    state->plan->analysis->statement = write.statement;
    for_each_pointer_in(state->plan->analysis, write.reference,
                        [&](byte_range, const vec<address> &found) { add_addresses(&targets, found); });
    for (const use *freeing : state->frees)
        for (const address &target : targets)
            if (freeing->where->part == write.where->part && may_be_one_block(freeing->base, target.base))
                return true;
    return false;
}

/* The runtime closes another item's FILE only once the closing item is certain. */
static bool is_put_off(const stream_plan *plan, const use &freeing) {
    return freeing.is_on_file && !is_unordered(plan) && !find_clause(plan->mark, CLAUSE_EAGER);
}

static void find_frees(rewinder *state) {
    for (const use &made : state->plan->uses)
        if (made.kind == ACCESS_FREE && made.where->part != epilogue_of(state->plan) && !is_put_off(state->plan, made))
            state->frees.safe_push(&made);
    for (const use &made : state->plan->uses)
        for (const use *freeing : state->frees)
            if (made.kind == ACCESS_WRITE && may_be_one_block(freeing->base, made.base))
                state->writes_to_freed.add(made.statement);
}

static bool runs_in_order(const stream_plan *plan, unsigned part) {
    return part == SOURCE || (plan->parts[part]->is_serial && !is_unordered(plan));
}

static void rewind_register(rewinder *state, stream_variable *variable) {
    unsigned owner = variable->owner;
    if (owner == NO_PART || !runs_in_order(state->plan, owner))
        return;
    bool is_needed = (owner < state->last_jumper && variable->is_named_outside) ||
                     (owner < state->last_leaver && bitmap_bit_p(variable->parts, epilogue_of(state->plan)));
    variable->is_rewound =
        is_needed && !(POINTER_TYPE_P(TREE_TYPE(variable->decl)) && leads_to_freed(state, variable->decl, owner));
}

static bool holds_pointer(tree type, byte_range bytes) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    for (const pointer_member &member : members)
        if (ranges_overlap(member.bytes, bytes))
            return true;
    return POINTER_TYPE_P(type);
}

static void save_bytes(stream_plan *plan, tree variable, byte_range bytes, unsigned part) {
    if (!is_global_var(variable))
        bitmap_set_bit(add_variable(plan, variable)->parts, part);
    for (const saved_bytes &known : plan->saved)
        if (known.variable == variable && known.part == part && known.bytes.low <= bytes.low &&
            known.bytes.high >= bytes.high)
            return;
    plan->saved.safe_push({variable, bytes, part, NULL_TREE});
}

static bool log_write(stream_plan *plan, const use &write, tree place) {
    while (TREE_CODE(place) == BIT_FIELD_REF ||
           (TREE_CODE(place) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(place, 1))))
        place = TREE_OPERAND(place, 0);
    if (int_size_in_bytes(TREE_TYPE(place)) < 0)
        return false;
    if (DECL_P(place) && !is_global_var(place))
        bitmap_set_bit(add_variable(plan, place)->parts, write.where->part);
    if (plan->logged.is_empty() || plan->logged.last().writer != write.statement || plan->logged.last().place != place)
        plan->logged.safe_push({write.statement, place});
    return true;
}

/* Whether code that runs after a part has left the loop could see what later items wrote here. */
static bool may_be_seen(rewinder *state, unsigned part) {
    return part < state->last_jumper + !state->plan->parts[part]->is_serial;
}

/* By an exit handler there: through its name, or through a public function that the stream does not use. */
static bool may_be_read_by_other_files(const use &write) {
    const object *root = root_of(write.base);
    varpool_node *global = root->kind == OBJECT_VARIABLE && VAR_P(root->decl) ? varpool_node::get(root->decl) : NULL;
    if (!global || is_whole_program())
        return false;
    ipa_ref *reference;
    for (unsigned i = 0; global->iterate_referring(i, reference); i++) {
        tree user = reference->referring->decl;
        if (TREE_PUBLIC(user) && user != current_function_decl && !is_stage(user) && !MAIN_NAME_P(DECL_NAME(user)))
            return true;
    }
    return TREE_PUBLIC(root->decl);
}

static bool may_be_seen(rewinder *state, const use &write) {
    unsigned part = write.where->part;
    bool precedes_exit = part < state->last_leaver + !state->plan->parts[part]->is_serial;
    return may_be_seen(state, part) || state->read_late.contains(&write) ||
           (precedes_exit && may_be_read_by_other_files(write));
}

/* Claims allow that, and so do elements for each item.  A copy that one part took would then hold some of the other's work. */
static bool is_written_by_other_part(stream_plan *plan, const use &write, byte_range bytes) {
    for (const use &other : plan->uses)
        if (other.kind == ACCESS_WRITE && other.where->part != write.where->part &&
            other.where->part != epilogue_of(plan) && whole_of(other.base) == whole_of(write.base) &&
            (other.base->kind != OBJECT_VARIABLE || ranges_overlap(other.bytes, bytes)))
            return true;
    return false;
}

static bool rewind_variable(rewinder *state, const use &write, tree variable) {
    stream_plan *plan = state->plan;
    const stream_variable *named = variable_of(plan, variable);
    unsigned part = write.where->part;
    bool is_seen = may_be_seen(state, write);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(variable));
    if ((named && named->role != ROLE_OUTER) || (TREE_THIS_VOLATILE(variable) && is_global_var(variable)))
        return false;
    if (is_thread_local(write) && (part != SOURCE || !is_seen))
        return false; /* an exit may be on another thread */
    if (!is_seen && !(part < state->last_leaver && is_global_var(variable)))
        return false;

    byte_range bytes = {0, size};
    if (write.base->kind == OBJECT_VARIABLE)
        bytes = {MAX(write.bytes.low, 0), MIN(write.bytes.high, size)};
    bool is_exact = write.reference && size_of(TREE_TYPE(write.reference)) == bytes.high - bytes.low;
    if (holds_pointer(TREE_TYPE(variable), bytes) &&
        (is_exact ? overwrites_freed(state, write) : write.callee || leads_to_freed(state, variable, part)))
        return false;
    bool is_whole_known =
        plan->parts[part]->is_serial && bytes.low < bytes.high && !is_written_by_other_part(plan, write, bytes);
    if (is_whole_known && bytes.high - bytes.low <= MOST_SAVED_BYTES)
        return save_bytes(plan, variable, bytes, part), true;
    if (!is_seen)
        return false;
    if (write.reference)
        return log_write(plan, write, write.reference);
    return undo_call(plan, write) || (is_whole_known && log_write(plan, write, variable));
}

/* A store through a pointer, as in `context->count++` or `lengths[i] = n`. */
static bool rewind_store(rewinder *state, const use &write) {
    object *root = root_of(write.base);
    if (!may_be_seen(state, write))
        return false;
    if (!write.reference)
        return undo_call(state->plan, write);
    if (root->kind == OBJECT_COPY || stream_creating(state->plan->analysis, root) == state->plan->mark)
        return false;
    const stream_variable *leading = root->kind == OBJECT_VARIABLE ? variable_of(state->plan, root->decl) : NULL;
    if (state->writes_to_freed.contains(write.statement) || (leading && leading->role != ROLE_OUTER))
        return false;
    if (holds_pointer(TREE_TYPE(write.reference), ALL_BYTES) && overwrites_freed(state, write))
        return false;
    return log_write(state->plan, write, write.reference);
}

static bool rewind_write(rewinder *state, const use &write) {
    unsigned part = write.where->part;
    if (write.kind != ACCESS_WRITE || write.is_exempt || write.is_on_stream || part >= sink_of(state->plan))
        return false;
    if (part != SOURCE && is_unordered(state->plan))
        return false;
    if (write.reference && is_gimple_reg(write.reference))
        return variable_of(state->plan, write.reference)->is_rewound;
    tree variable = variable_used(write);
    return variable ? rewind_variable(state, write, variable) : rewind_store(state, write);
}

/* Files have a journal, and libspar finds what another file's function writes. */
static bool is_lasting(rewinder *state, const use &made) {
    stream_plan *plan = state->plan;
    unsigned part = made.where->part;
    if (!is_write(made) || part >= sink_of(plan) || !may_be_seen(state, part) || state->rewound.contains(&made))
        return false;
    return may_be_shared(plan, made) && !made.is_on_file && (part == SOURCE || !is_unordered(plan)) &&
           !(is_by_unseen_call(plan, made) && !DECL_IN_SYSTEM_HEADER(made.callee));
}

/* A caller that has set `jobs[i].out = buffer` may read what a stage wrote there without naming `jobs` again. */
static bool may_have_other_name(stream_plan *plan, const use &made) {
    const object *whole = whole_of(made.base), *root = root_of(made.base);
    if (plan->parts[made.where->part]->is_serial || made.kind != ACCESS_WRITE || whole->kind != OBJECT_POINTEE ||
        !has_element(whole) || root->kind != OBJECT_VARIABLE || TREE_CODE(root->decl) != PARM_DECL)
        return false;
    for (const unseen_call *call : plan->addresses->calls)
        if (call->stretch ? call->stretch->hiding.contains(made.statement)
                          : call->statement == made.statement && has_lost_write(plan, *call))
            return false; /* libspar puts it back */
    return true;
}

static bool may_show(stream_plan *plan, const use &made, ways_out ways) {
    later_use found = find_later_use(plan, made, ways);
    return found.is_possible() || (found.returns && ways == BY_JUMPS && may_have_other_name(plan, made));
}

/* What cannot be put back waits for its item's turn, if the program could tell. */
static void await_lasting_writes(rewinder *state) {
    stream_plan *plan = state->plan;
    hash_set<gimple *> waiting;
    for (ways_out ways : {BY_JUMPS, BY_FAILURES})
        for (const use &made : plan->uses)
            if (is_lasting(state, made) && !waiting.contains(made.statement) && may_show(plan, made, ways)) {
                waiting.add(made.statement);
                plan->awaited.safe_push({.statement = made.statement,
                                         .memory = xstrdup(name_of_memory(plan, made)),
                                         .is_for_failures = ways == BY_FAILURES});
            }
}

static unsigned what_shows_later(stream_plan *plan, unseen_call &call, ways_out ways) {
    unsigned flags = may_use_other_files_later(plan, call.where->part, ways) ? FOOT_SHOWS_GLOBALS : 0;
    for (const use &made : plan->uses) {
        unsigned shown = FOOT_SHOWS_REACHED | (is_write(made) ? FOOT_SHOWS_ARGUMENTS : 0);
        bool belongs_to_call =
            call.stretch ? made.where->segment <= call.where->segment : made.statement == call.statement;
        if (!belongs_to_call || !(shown & ~flags) || !may_be_shared(plan, made) || made.is_on_file)
            continue;
        later_use found = find_later_use(plan, made, ways);
        flags |= found.is_possible() ? shown : 0;
        if (found.destructor && ways == BY_JUMPS && !call.destructors.contains(found.destructor))
            call.destructors.safe_push(found.destructor);
    }
    return flags;
}

/* Whether this file has a destructor, or leaves a function with libc as atexit does. */
static bool may_have_exit_handlers() {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (DECL_STATIC_DESTRUCTOR(node->decl))
            return true;
        if (!node->callers || !node->callers->call_stmt || !is_in_libc_table(node->decl))
            continue;
        call_description description(node->callers->call_stmt);
        for (unsigned i = 0; i < description.arguments.length(); i++) {
            tree type = declared_type(node->callers->call_stmt, node->decl, i);
            if (description.arguments[i].escapes && FUNCTION_POINTER_TYPE_P(type))
                return true;
        }
    }
    return false;
}

bool check_rewinding(stream_plan *plan) {
    rewinder state;
    state.plan = plan;
    for (unsigned part = 0; part < epilogue_of(plan); part++) {
        if (plan->parts[part]->jumps || plan->parts[part]->unwinds)
            state.last_jumper = part;
        if (plan->parts[part]->leaves || plan->parts[part]->jumps || plan->parts[part]->unwinds ||
            (plan->parts[part]->flags & EFFECT_EXITS))
            state.last_leaver = part;
    }
    if (state.last_leaver == SOURCE)
        return true;
    if (state.last_jumper < state.last_leaver && may_have_exit_handlers())
        state.last_jumper = state.last_leaver;
    find_frees(&state);
    for (const conflict &found : plan->late_reads)
        state.read_late.add(found.write);
    for (stream_variable *variable : plan->variables)
        rewind_register(&state, variable);
    for (const use &made : plan->uses)
        if (rewind_write(&state, made))
            state.rewound.add(&made);
    await_lasting_writes(&state);
    if (state.last_jumper != SOURCE && !is_unordered(plan))
        undo_atomic_sums(plan, state.last_jumper - plan->parts[state.last_jumper]->is_serial);
    for (const use &made : plan->uses)
        if (made.is_on_stream && made.is_on_file && !made.print && may_be_seen(&state, made.where->part) &&
            !is_per_item(plan, root_of(made.base)) &&
            (root_of(made.base)->kind == OBJECT_LIBRARY || find_later_use(plan, made).is_possible() ||
             find_later_use(plan, made, BY_FAILURES).is_possible()))
            plan->iostream_flags |= SPAR_REWINDS_ISTREAMS;
    for (unseen_call *call : plan->addresses->calls) {
        bool is_judged = call->is_seen && !call->has_inner_calls && !call->stretch; /* by await_lasting_writes */
        if ((is_judged && !has_lost_write(plan, *call)) || !may_be_seen(&state, call->where->part) ||
            (call->where->part != SOURCE && is_unordered(plan)))
            continue;
        if (!is_judged)
            call->undo_flags = what_shows_later(plan, *call, BY_JUMPS) | what_shows_later(plan, *call, BY_FAILURES)
                                                                             << FOOT_FAILURE_SHIFT;
        if (call->stretch)
            undo_excerpt(plan, *call, call->undo_flags);
        else
            undo_unseen_call(plan, call);
    }
    if (undoes_callees(plan))
        plan->addresses->late.truncate(0); /* what is saved must be what the earlier items have left */

    auto_vec<const conflict *> races;
    for (const conflict &found : plan->late_reads) {
        bool is_pointer = found.other->reference && POINTER_TYPE_P(TREE_TYPE(found.other->reference));
        /* A pointer that is not put back is still good for freeing, and reads through it are conflicts of their own. */
        if (state.rewound.contains(found.write) || is_pointer)
            continue;
        if (is_unlikely(found.other->where->unwinding) && plan->shape->handlers.outside != HANDLER_IN_FILE)
            plan->failure_shows_items = true;
        else
            races.safe_push(&found);
    }
    report_races(plan, races);
    return races.is_empty();
}
