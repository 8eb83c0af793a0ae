#include "gcc-compat.h"

#include "stream/plan/addresses.h"
#include "stream/plan/formulas.h"
#include "effects/points-to/pointers.h"
#include "summaries/footprints.h"

static footprint footprint_at(stream_plan *plan, gimple *statement, unsigned number, gimple *place, unsigned segment,
                              bool ignores_guesses = false) {
    local_reader reader(plan, place, segment);
    auto_vec<footprint> found;
    collect_footprints(&reader, statement, &found);
    add_seen_call(&reader, statement, &found);
    return with_expressions(found[number],
                            [&](tree expression) { return reader.settled(expression, statement, ignores_guesses); });
}

pattern pattern_at(stream_plan *plan, const shared_access &access, gimple *place, unsigned segment,
                   bool ignores_guesses) {
    return pattern_of(footprint_at(plan, access.statement, access.number, place, segment, ignores_guesses));
}

/* Whether the item fills in what the call is given only after that segment. */
static bool is_filled_later(stream_plan *plan, const unseen_call &call, unsigned segment) {
    auto comes_between = [&](const use &write) {
        return write.where->segment > segment && write.where->segment < call.where->segment;
    };
    for (const use &made : plan->uses)
        if (made.statement == call.statement && is_items_own(plan, made.base) && has_writer(plan, made, comes_between))
            return true;
    return false;
}

void find_site(stream_plan *plan, const unseen_call &call, gimple *place, unsigned segment, call_site *site) {
    site->place = place;
    site->made = footprint_at(plan, call.statement, call.number, place, segment);
    bool is_unsettled = is_filled_later(plan, call, segment);
    site->flags.truncate(0);
    for (unsigned flags : call.flags)
        site->flags.safe_push(flags | (is_unsettled && flags & FOOT_IS_OWN ? FOOT_IS_UNSETTLED : 0));
}

bool may_be_shared(stream_plan *plan, const use &made) {
    if (made.is_exempt || made.print || is_items_own(plan, made.base) || is_thread_local(made) ||
        root_of(made.base)->kind == OBJECT_LIBRARY)
        return false;
    return !made.reference || !is_gimple_reg(made.reference);
}

bool calls_unseen_code(stream_plan *plan, gimple *statement) {
    for (tree callee : effects_of(plan->analysis, statement).trusted)
        if (!DECL_IN_SYSTEM_HEADER(callee))
            return true;
    return calls_through_pointer(statement);
}

static bool has_unseen_calls(stream_plan *plan) {
    bool calls = false;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) { calls |= calls_unseen_code(plan, statement); });
    return calls;
}

/* A stream that only assigns variables by name has nothing to check. */
static bool writes_shared_memory(stream_plan *plan) {
    for (const use &made : plan->uses) {
        bool is_plain = made.reference && made.base->kind == OBJECT_VARIABLE && DECL_P(made.reference);
        bool may_write_further = made.callee && !DECL_IN_SYSTEM_HEADER(made.callee) && made.where->segment % 2;
        if ((is_write(made) || may_write_further) && may_be_shared(plan, made) && !is_plain &&
            (!made.is_on_file || made.where->segment % 2))
            return true;
    }
    return false;
}

bool is_in_copy(const stream_plan *plan, tree address) {
    tree base = base_of(address);
    while (TREE_CODE(base) == MEM_REF)
        base = base_of(TREE_OPERAND(base, 0));
    const clause *given = clause_naming(plan->mark, TREE_CODE(base) == ADDR_EXPR ? TREE_OPERAND(base, 0) : base);
    return given && (given->kind != CLAUSE_PRIVATE || base == base_of(address));
}

/* `uses` are the statement's. */
static void find_uses(const vec<const use *> &uses, shared_access *access) {
    const footprint &sought = access->made;
    bool is_statements_own = sought.location == gimple_location(access->statement);
    for (const use *made : uses)
        if ((is_write(*made) == sought.writes || sought.unseen_callee) && may_be_at(*made, sought.address) &&
            (made->location == sought.location || (is_statements_own && made->reference)))
            access->uses.safe_push(made);
}

/* A summary keeps only a few places for each object.  An access that it has left out is to the same as its like. */
static void borrow_uses(shared_access *access, const vec<shared_access *> &others) {
    for (const shared_access *other : others)
        if (access->uses.is_empty() && other->made.writes == access->made.writes &&
            !is_unknown(base_of(access->made.address)) &&
            operand_equal_p(base_of(other->made.address), base_of(access->made.address), 0))
            access->uses.safe_splice(other->uses);
}

static void add_call(stream_plan *plan, gimple *statement, const footprint &made, unsigned number) {
    unseen_call *call = new unseen_call;
    call->made = made;
    call->statement = statement;
    call->number = number;
    call->is_seen = gimple_has_body_p(made.unseen_callee);
    call->where = facts_of(plan, gimple_bb(statement));
    plan->addresses->calls.safe_push(call);
}

static bool is_private_struct(tree pointer) {
    tree variable;
    return local_holder_at(pointer, &variable) && !(variable && is_host_variable(variable));
}

/* As in `select(account); pay(amount);`, where a thread-local variable holds it in between. */
static bool may_pass_pointer_unseen(const vec<footprint> &found) {
    bool has_given = false;
    for (const footprint &made : found) {
        bool gives = false;
        for (int i = 0; made.arguments && i < TREE_VEC_LENGTH(made.arguments); i++)
            gives |= POINTER_TYPE_P(TREE_TYPE(TREE_VEC_ELT(made.arguments, i)));
        if (made.arguments && has_given && !gives)
            return true;
        has_given |= gives;
    }
    return false;
}

/* Whether the callee and the functions that it calls pass pointers to one another in ways that only their notes can follow. */
static bool needs_note(gimple *statement, const vec<footprint> &found) {
    if (!footprints_of_callee(statement))
        return false;
    bool has_call = false;
    for (const footprint &made : found)
        has_call |= made.arguments != NULL_TREE;
    for (const footprint &made : found) {
        if (made.writes && is_unknown(variable_behind(made.address)) && has_call)
            return true;
        tree start = variable_behind(made.address);
        if (made.writes && POINTER_TYPE_P(made.type) && VAR_P(start) && DECL_THREAD_LOCAL_P(start))
            return true;
        for (int i = 0; made.arguments && i < TREE_VEC_LENGTH(made.arguments); i++)
            if (is_private_struct(TREE_VEC_ELT(made.arguments, i)) ||
                (POINTER_TYPE_P(TREE_TYPE(TREE_VEC_ELT(made.arguments, i))) &&
                 is_unknown(variable_behind(TREE_VEC_ELT(made.arguments, i)))))
                return true;
    }
    return calls_through_pointer(statement) || may_pass_pointer_unseen(found);
}

/* A read with no formula, as through a closure, does not count if it is seen to be of what the statement leaves alone. */
static bool has_loose_update(gimple *statement, const vec<footprint> &found, const vec<const use *> &uses) {
    shared_access written, read;
    written.made = {};
    written.made.type = void_type_node;
    for (const use *made : uses)
        if (is_write(*made))
            written.uses.safe_push(made);
    auto_vec<footprint> counted;
    for (const footprint &made : found) {
        read.made = made;
        read.statement = statement;
        read.uses.truncate(0);
        if (!made.writes && !made.arguments)
            find_uses(uses, &read);
        if (read.uses.is_empty() || may_alias(read, written))
            counted.safe_push(made);
    }
    return has_loose_update(counted);
}

static void add_accesses(stream_plan *plan, whole_reader *reader, gimple *statement, const vec<const use *> &uses) {
    auto_vec<footprint> found;
    collect_footprints(reader, statement, &found);
    bool writes_shared = false, uses_shared = false;
    for (const use *made : uses) {
        uses_shared |= !made->reference && may_be_shared(plan, *made);
        writes_shared |= is_write(*made) && !made->reference && may_be_shared(plan, *made);
    }
    for (const footprint &made : found)
        if (made.arguments && gimple_has_body_p(made.unseen_callee))
            plan->addresses->unfollowed.add(statement);
    unsigned segment = facts_of(plan, gimple_bb(statement))->segment;
    unsigned own_count = found.length();
    bool has_inner_calls = uses_shared && needs_note(statement, found);
    if (has_inner_calls ||
        (writes_shared && !is_in_order(plan, segment, segment) && has_loose_update(statement, found, uses)))
        add_seen_call(reader, statement, &found);
    if (const function_footprints *callee = footprints_of_callee(statement))
        for (gimple *origin : callee->private_stores)
            plan->addresses->private_stores.add(origin);
    auto_vec<shared_access *> accesses;
    for (unsigned i = 0; i < found.length(); i++) {
        if (found[i].arguments && (i == own_count || !has_inner_calls)) {
            add_call(plan, statement, found[i], i);
            plan->addresses->calls.last()->has_footprints = i == own_count;
            plan->addresses->calls.last()->has_inner_calls = has_inner_calls;
        }
        if (found[i].arguments)
            continue;
        shared_access *access = new shared_access;
        access->made = found[i];
        access->statement = statement;
        access->number = i;
        access->where = facts_of(plan, gimple_bb(statement));
        find_uses(uses, access);
        accesses.safe_push(access);
        if (found[i].writes)
            plan->addresses->writes.safe_push(found[i]);
    }
    for (shared_access *access : accesses)
        borrow_uses(access, accesses);
    for (shared_access *access : accesses) {
        access->all_uses.safe_splice(access->uses);
        for (unsigned i = access->uses.length(); i--;)
            if (!may_be_shared(plan, *access->uses[i]) || is_in_copy(plan, access->made.address))
                access->uses.ordered_remove(i);
        if (access->made.stored && access->uses.length() < MAX(access->all_uses.length(), 1))
            plan->addresses->private_stores.add(access->made.origin);
        if (access->uses.is_empty())
            delete access;
        else
            plan->addresses->accesses.safe_push(access);
    }
}

static void add_walking_calls(stream_plan *plan, whole_reader *reader) {
    hash_set<gimple *> added;
    for (const unseen_call *call : plan->addresses->calls)
        if (call->has_footprints)
            added.add(call->statement);
    for (const shared_access *access : plan->addresses->accesses) {
        gimple *statement = access->statement;
        if (added.contains(statement) || !footprints_of_callee(statement) || !walks_into_rival(plan, *access))
            continue;
        added.add(statement);
        auto_vec<footprint> found;
        collect_footprints(reader, statement, &found);
        add_seen_call(reader, statement, &found);
        add_call(plan, statement, found.last(), found.length() - 1);
        plan->addresses->calls.last()->has_footprints = true;
    }
}

void find_shared_accesses(stream_plan *plan) {
    if (!writes_shared_memory(plan) && !has_unseen_calls(plan))
        return;
    whole_reader reader(plan);
    auto_vec<const use *> uses;
    unsigned next = 0; /* the uses are in the order of the statements */
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            for (uses.truncate(0); next < plan->uses.length() && plan->uses[next].statement == statement; next++)
                uses.safe_push(&plan->uses[next]);
            if (facts_of(plan, block)->segment <= sink_segment(plan))
                add_accesses(plan, &reader, statement, uses);
        });
    gcc_assert(next == plan->uses.length());
    for (shared_access *access : plan->addresses->accesses) {
        access->settled = settled_by_item(plan, access->made);
        access->by_item = pattern_of(access->settled);
    }
    add_walking_calls(plan, &reader);
    for (unseen_call *call : plan->addresses->calls) {
        call->by_item = settled_by_item(plan, call->made);
        note_own_arguments(plan, call);
    }
}

bool is_host_variable(tree variable) {
    return auto_var_in_fn_p(variable, current_function_decl);
}

bool has_address(const stream_plan *plan, tree variable, bool is_before_loop) {
    const stream_variable *named = variable_of(const_cast<stream_plan *>(plan), variable);
    if (named && named->role != ROLE_OUTER)
        return !is_before_loop && named->role != ROLE_COPY;
    if (!VAR_P(variable) && TREE_CODE(variable) != PARM_DECL)
        return false;
    return is_global_var(variable) ? !DECL_THREAD_LOCAL_P(variable) : is_host_variable(variable);
}

static void note_variables(stream_plan *plan, tree expression, gimple *place) {
    has_node(expression, [&](tree node) {
        tree named = TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
        stream_variable *variable = DECL_P(named) || TREE_CODE(named) == SSA_NAME ? variable_of(plan, named) : NULL;
        if (variable && (named == node || variable->role != ROLE_COPY))
            bitmap_set_bit(variable->parts, facts_of(plan, gimple_bb(place))->part);
        return false;
    });
}

void note_variables(stream_plan *plan, const pattern_call &call) {
    note_variables(plan, call.bytes.start, call.place);
    note_variables(plan, call.bytes.bytes, call.place);
    for (unsigned i = 0; i < call.bytes.step_count; i++) {
        note_variables(plan, call.bytes.steps[i].stride, call.place);
        note_variables(plan, call.bytes.steps[i].count, call.place);
    }
}

void note_variables(stream_plan *plan, const call_site &site) {
    for (int i = 0; i < TREE_VEC_LENGTH(site.made.arguments); i++)
        note_variables(plan, TREE_VEC_ELT(site.made.arguments, i), site.place);
    for (int i = 1; site.made.cells && i < TREE_VEC_LENGTH(site.made.cells); i += 2)
        note_variables(plan, TREE_VEC_ELT(site.made.cells, i), site.place);
}
