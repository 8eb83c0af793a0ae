/* Lists what each block of a stream touches, and which of those uses different items may make of the same memory. */
#include "gcc-compat.h"

#include "effects/points-to/files.h"
#include "effects/points-to/shared-calls.h"
#include "stream/plan/plan.h"

static tree root_variable(object *thing) {
    object *root = root_of(thing);
    return root->kind == OBJECT_VARIABLE ? root->decl : NULL_TREE;
}

bool is_thread_local(const use &made) {
    tree variable = root_variable(made.base);
    return variable && VAR_P(variable) && DECL_THREAD_LOCAL_P(variable);
}

bool is_by_name(const effect &made) {
    return made.reference && DECL_P(get_base_address(made.reference));
}

bool is_steady_pointer(stream_plan *plan, tree pointer) {
    const stream_variable *variable = variable_of(plan, pointer);
    return variable && variable->role == ROLE_OUTER && variable->is_register && !variable->is_assigned;
}

bool may_snapshot(stream_plan *plan, const use &read) {
    tree reference = read.reference;
    if (is_write(read) || !reference)
        return false;
    if (is_gimple_reg(reference))
        return true;
    if (is_a<gasm *>(read.statement) || TREE_THIS_VOLATILE(reference) ||
        TREE_CODE(TREE_TYPE(reference)) == ARRAY_TYPE || int_size_in_bytes(TREE_TYPE(reference)) < 0)
        return false;
    tree whole = reference;
    if (TREE_CODE(whole) == BIT_FIELD_REF || TREE_CODE(whole) == REALPART_EXPR || TREE_CODE(whole) == IMAGPART_EXPR)
        whole = TREE_OPERAND(whole, 0);
    while (TREE_CODE(whole) == COMPONENT_REF && !TREE_OPERAND(whole, 2))
        whole = TREE_OPERAND(whole, 0);
    if (TREE_CODE(whole) != MEM_REF)
        return DECL_P(whole);
    tree pointer = TREE_OPERAND(whole, 0);
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return TREE_CODE(TREE_TYPE(TREE_OPERAND(pointer, 0))) != ARRAY_TYPE;
    return RECORD_OR_UNION_TYPE_P(TREE_TYPE(whole)) && is_steady_pointer(plan, pointer);
}

bool is_within(object *thing, hash_set<object *> *set) {
    while (!set->contains(thing) && is_derived(thing))
        thing = thing->parent;
    return set->contains(thing);
}

static void add_use(stream_plan *plan, const effect &made, block_facts *where, hash_set<object *> *shared) {
    use added = {};
    static_cast<effect &>(added) = made;
    added.where = where;
    if (made.is_on_file && has_one_position(made.base))
        added.bytes = ALL_BYTES;
    added.is_vouched_for = is_within(made.base, shared);
    added.is_exempt = added.is_vouched_for || made.fatal.statement;
    if (LOCATION_LOCUS(added.location) <= BUILTINS_LOCATION)
        added.location = plan->mark->location;
    plan->uses.safe_push(added);
}

static void add_register_uses(stream_plan *plan, gimple *statement, block_facts *where, hash_set<object *> *shared) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names) {
        const stream_variable *variable = variable_of(plan, named.variable);
        if (!variable->is_register || variable->role != ROLE_OUTER || !variable->is_assigned)
            continue;
        add_use(plan,
                {.kind = named.kind == MENTION_READ ? ACCESS_READ : ACCESS_WRITE,
                 .base = variable_object(named.variable),
                 .bytes = ALL_BYTES,
                 .is_indexed = false,
                 .location = gimple_location(statement),
                 .callee = NULL_TREE,
                 .statement = statement,
                 .reference = named.variable},
                where, shared);
    }
}

/* What nobody writes needs no exemption, and without one it may be copied to other ranks. */
static void exempt_shared_calls(stream_plan *plan) {
    shared_calls vouched(plan->mark);
    hash_set<object *> written;
    for (const use &made : plan->uses)
        if (is_write(made))
            written.add(root_of(made.base));
    for (use &made : plan->uses)
        made.is_exempt |= written.contains(root_of(made.base)) && vouched.covers(made);
}

void collect_uses(stream_plan *plan) {
    hash_set<object *> &shared = plan->vouched_for;
    shared.empty();
    shared.add(library_object("stderr"));
    for (const clause &given : plan->mark->clauses)
        if (given.kind == CLAUSE_SHARED && !is_about_function(given))
            collect_reachable(plan->analysis, given.variable, marker_in(plan->begin), &shared);
    for (basic_block block : plan->blocks->blocks) {
        block_facts *where = facts_of(plan, block);
        for_each_statement(block, [&](gimple *statement) {
            if (is_marker(statement))
                return;
            const effects &made = effects_of(plan->analysis, statement);
            where->flags |= made.flags;
            for (const effect &each : made.accesses)
                add_use(plan, each, where, &shared);
            add_register_uses(plan, statement, where, &shared);
        });
    }
    exempt_shared_calls(plan);
}

bool is_per_item(stream_plan *plan, object *root) {
    if (root->kind != OBJECT_VARIABLE)
        return root->kind == OBJECT_COPY || stream_creating(plan->analysis, root) == plan->mark;
    const stream_variable *variable = variable_of(plan, root->decl);
    return variable && (variable->role == ROLE_ITEM || variable->role == ROLE_SURVIVOR);
}

bool has_element(const object *thing) {
    while (thing->kind == OBJECT_POINTEE)
        thing = thing->parent;
    return thing->kind == OBJECT_ELEMENT;
}

/* Most uses are the source's or the sink's, and need no comparing among themselves. */
static bool stay_together(const stream_plan *plan, const block_facts *a, const block_facts *b) {
    if (a->segment != b->segment || a->floats || b->floats)
        return false;
    return a->segment == SOURCE || a->segment >= sink_segment(plan);
}

static void find_conflicts_among(stream_plan *plan, const vec<const use *> &uses, bool per_item) {
    for (const use *write : uses) {
        if (!is_write(*write))
            continue;
        for (const use *other : uses) {
            if (stay_together(plan, write->where, other->where))
                continue;
            HOST_WIDE_INT distance = 0;
            sharing shares = may_share(write->base, write->bytes, other->base, other->bytes, per_item, &distance);
            if (shares == SHARING_ALWAYS || (shares == SHARING_SHIFTED && distance))
                plan->conflicts.safe_push(
                    {.write = write, .other = other, .is_always = shares == SHARING_ALWAYS, .distance = distance});
        }
    }
}

void find_conflicts(stream_plan *plan) {
    auto_vec<object *> roots;
    hash_map<object *, vec<const use *>> by_root;
    hash_set<object *> subscripted;
    for (const use &made : plan->uses) {
        vec<const use *> &group = by_root.get_or_insert(root_of(made.base));
        if (group.is_empty())
            roots.safe_push(root_of(made.base));
        group.safe_push(&made);
        if (has_element(made.base))
            subscripted.add(root_of(made.base));
    }
    for (object *root : roots) {
        bool per_item = is_per_item(plan, root);
        if (!per_item || subscripted.contains(root))
            find_conflicts_among(plan, *by_root.get(root), per_item);
        by_root.get(root)->release();
    }
}
