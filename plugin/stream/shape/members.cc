/* Chooses a member of which each item gets a copy, and the blocks in which the copy stands for it. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "stream/check/reuse.h"
#include "stream/shape/copy-code.h"
#include "stream/shape/member-copies.h"
#include "stream/shape/refills.h"

static const HOST_WIDE_INT LARGEST_MEMBER = 4096;

static bool touches(const use &made, const member &found) {
    return lies_in(made.base, made.bytes, found.holder, found.bytes);
}

/* Finding the members */

/* Arrays are left out: a callee could take the original's address, and measure a pointer into the copy against it. */
static bool is_fit_type(tree type) {
    return TREE_CODE(type) == RECORD_TYPE && has_lifetime(type) && !TYPE_VOLATILE(type) &&
           IN_RANGE(int_size_in_bytes(type), 1, LARGEST_MEMBER) && can_copy_object(type);
}

/* A base class is part of something more. */
static bool is_whole_member(tree reference) {
    return TREE_CODE(reference) == COMPONENT_REF && !DECL_ARTIFICIAL(TREE_OPERAND(reference, 1)) &&
           TREE_CODE(DECL_CONTEXT(TREE_OPERAND(reference, 1))) == RECORD_TYPE;
}

static void add_member(stream_plan *plan, tree reference, gimple *user, vec<member> *members) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(reference));
    bool is_bounded = is_whole_member(reference);
    if (!is_fit_type(type) || (!is_bounded && TREE_CODE(reference) != MEM_REF))
        return;
    steady_place place = steady_place_of(plan, reference, user);
    for (const member &known : *members)
        if (known.type == type && have_one_base(known.place, place) && known.place.offset == place.offset)
            return;
    addresses found;
    plan->analysis->statement = user;
    place_of(plan->analysis, reference, &found);
    if (!place.pointer || found.length() != 1 || found[0].offset == UNKNOWN_OFFSET || has_element(found[0].base))
        return;
    members->safe_push({.place = place,
                        .type = type,
                        .holder = found[0].base,
                        .bytes = {found[0].offset, found[0].offset + size_of(type)},
                        .is_bounded = is_bounded});
}

static void add_members_in(stream_plan *plan, tree operand, gimple *user, vec<member> *members) {
    if (points_to_sized(operand))
        operand = object_at(operand, TREE_TYPE(TREE_TYPE(operand)));
    if (TREE_CODE(operand) == ADDR_EXPR)
        operand = TREE_OPERAND(operand, 0);
    for (; handled_component_p(operand); operand = TREE_OPERAND(operand, 0))
        add_member(plan, operand, user, members);
    if (TREE_CODE(operand) == MEM_REF)
        add_member(plan, operand, user, members);
}

static int compare_sizes(const void *first, const void *second, void *) {
    HOST_WIDE_INT difference =
        size_of(static_cast<const member *>(first)->type) - size_of(static_cast<const member *>(second)->type);
    return (difference > 0) - (difference < 0);
}

/* Choosing the blocks */

static bool is_on_way(const block_facts *facts) {
    return facts->in_body && (facts->continues || facts->next_stage != NO_STAGE);
}

/* Those of the body after which the item does not change the member, and the ways out that only they lead to. */
static void find_later_blocks(stream_plan *plan, const member &found, hash_set<basic_block> *later) {
    hash_set<basic_block> changing;
    auto_vec<basic_block> pending;
    for (const use &made : plan->uses)
        if (is_write(made) && touches(made, found) && !changing.add(made.where->block) && is_on_way(made.where))
            pending.safe_push(made.where->block);
    while (!pending.is_empty())
        for (edge step : predecessors(pending.pop()))
            if (is_inside_item(plan, step) && facts_of(plan, step->src)->in_body && !changing.add(step->src))
                pending.safe_push(step->src);
    for (basic_block block : plan->blocks->blocks) {
        bool follows = !marker_in(block);
        for (edge step : predecessors(block))
            follows &= later->contains(step->src);
        if (!changing.contains(block) && !marker_in(block, plan->mark, MARKER_BODY) &&
            (is_on_way(facts_of(plan, block)) || follows))
            later->add(block);
    }
}

/* The ways in from which the item may come to a use of the member.  False if one cannot hold the copy's code. */
static bool find_entries(stream_plan *plan, const member &found, hash_set<basic_block> *later, vec<edge> *entries) {
    hash_set<basic_block> seen;
    auto_vec<basic_block> pending;
    for (const use &made : plan->uses)
        if (touches(made, found) && later->contains(made.where->block) && !seen.add(made.where->block))
            pending.safe_push(made.where->block);
    while (!pending.is_empty())
        for (edge step : predecessors(pending.pop()))
            if (!later->contains(step->src))
                entries->safe_push(step);
            else if (!seen.add(step->src))
                pending.safe_push(step->src);
    for (basic_block block : plan->blocks->blocks)
        if (!seen.contains(block))
            later->remove(block);
    for (edge step : *entries)
        if (step->flags & EDGE_COMPLEX || facts_of(plan, step->src)->function)
            return false;
    return !entries->is_empty();
}

/* A pointer that may be null is only followed where the loop follows it anyway. */
static bool is_there(stream_plan *plan, const member &found, const vec<edge> &entries) {
    tree pointer = found.place.pointer;
    if (TREE_CODE(pointer) == ADDR_EXPR ||
        (DECL_P(pointer) && (TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE || DECL_ARTIFICIAL(pointer))))
        return true;
    calculate_dominance_info(CDI_DOMINATORS);
    for (edge step : entries) {
        bool is_followed = false;
        for (const use &made : plan->uses)
            if (touches(made, found) && dominated_by_p(CDI_DOMINATORS, step->src, made.where->block))
                for_each_operand(made.statement, [&](tree *slot) {
                    is_followed |= have_one_base(steady_target_of(plan, *slot, made.statement), found.place);
                });
        if (!is_followed)
            return false;
    }
    return true;
}

/* Without bounds, the pointer may lead to an array of such objects, or to a derived class. */
static bool is_all_there_is(stream_plan *plan, const member &found) {
    if (found.is_bounded)
        return true;
    for (const use &made : plan->uses)
        if (whole_of(made.base) == found.holder &&
            (made.base != found.holder || made.bytes.low < found.bytes.low || made.bytes.high > found.bytes.high))
            return false;
    for (tree field : fields_of(found.type))
        if (DECL_VIRTUAL_P(field))
            return false;
    return !TYPE_BINFO(found.type) || !BINFO_VTABLE(TYPE_BINFO(found.type));
}

static bool is_global(const object *thing) {
    return thing->kind == OBJECT_VARIABLE && is_global_var(thing->decl);
}

/* A result, or a parameter that is passed by value, is the function's own, though it lies behind a pointer. */
static bool is_from_outside(const object *thing) {
    const object *holder = thing->kind == OBJECT_POINTEE ? thing->parent : NULL;
    bool is_own =
        holder && holder->kind == OBJECT_VARIABLE && is_passed_in(holder->decl) && DECL_BY_REFERENCE(holder->decl);
    return holder ? !is_own : thing->kind == OBJECT_RESULT;
}

/* Of its storage, or else itself. */
static object *owner_of(object *thing) {
    for (thing = whole_of(thing); is_storage(thing);)
        thing = whole_of(thing->parent);
    return thing;
}

/* Whether the write may be to the member, though the analysis has another name for it. */
static bool may_be_to_member(stream_plan *plan, const use &write, const member &found) {
    object *written = owner_of(write.base), *holder = owner_of(found.holder);
    if (write.is_on_file || write.is_on_stream || written == holder || root_of(written)->kind == OBJECT_LIBRARY ||
        is_per_item(plan, root_of(written)))
        return false;
    if (written->kind == OBJECT_VARIABLE && !has_lifetime(TREE_TYPE(written->decl)))
        return false;
    return is_from_outside(written) ? is_from_outside(holder) || is_global(holder)
                                    : is_global(written) && is_from_outside(holder);
}

/* In `f(line, out)`, the caller may have given one string for both. */
static bool may_change_by_other_name(stream_plan *plan, const member &found, hash_set<basic_block> *later) {
    for (const use &write : plan->uses) {
        if (!is_write(write) || !later->contains(write.where->block) || !may_be_to_member(plan, write, found))
            continue;
        for (const use &read : plan->uses)
            if (touches(read, found) &&
                (write.where == read.where || leads_to(plan, write.where->block, read.where->block)))
                return true;
    }
    return false;
}

/* As opposed to a table or a log, of which each item changes little, and whose copies would cost far more. */
static bool is_refilled(stream_plan *plan, object *holder, byte_range bytes) {
    for (const use &made : plan->uses) {
        if (!is_write(made) || !lies_in(made.base, made.bytes, holder, bytes))
            continue;
        access_path write(made);
        if (write.reference || !is_gimple_call(write.innermost()))
            continue;
        const std_function *model = find_std_function(gimple_call_fndecl(write.innermost()));
        if (!model || !class_of(model->decl) || model->stream >= 0 || model->uses[0] == STD_FILLS ||
            is_one_of(name_of(model->decl), "resize swap"))
            return true;
    }
    return false;
}

/* Beside the container that is refilled, a record may have strings that stay. */
static bool is_refilled(stream_plan *plan, const member &found) {
    bool has_table = false;
    for_each_owner(found.type, found.bytes.low, [&](HOST_WIDE_INT offset, tree owner) {
        has_table |= strcmp(class_name(owner), "basic_string") &&
                     !is_refilled(plan, found.holder, {offset, offset + size_of(owner)});
    });
    return !has_table && is_refilled(plan, found.holder, found.bytes);
}

static bool was_tried(stream_plan *plan, const member &found) {
    for (const member_copy *known : plan->shape->members)
        if (known->holder == found.holder && known->bytes.low == found.bytes.low &&
            known->bytes.high == found.bytes.high)
            return true;
    return false;
}

static const use *find_read(const member &found, const vec<const use *> &reads, hash_set<basic_block> *later) {
    for (const use *read : reads)
        if (touches(*read, found) && (!later || later->contains(read->where->block)))
            return read;
    return NULL;
}

bool copy_member(stream_plan *plan, const vec<const use *> &reads) {
    const unsigned MOST_TRIALS = 16;
    if (reads.is_empty() || plan->shape->members.length() >= MOST_TRIALS)
        return false;
    auto_vec<member> members;
    for (basic_block block : plan->blocks->blocks)
        if (is_on_way(facts_of(plan, block)))
            for_each_statement(block, [&](gimple *statement) {
                for_each_operand(statement, [&](tree *slot) { add_members_in(plan, *slot, statement, &members); });
            });
    members.sort(compare_sizes, NULL);
    for (const member &found : members) {
        if (!find_read(found, reads, NULL) || was_tried(plan, found))
            continue;
        hash_set<basic_block> later;
        auto_vec<edge> entries;
        find_later_blocks(plan, found, &later);
        const use *read = find_read(found, reads, &later);
        if (!read || !find_entries(plan, found, &later, &entries) || !is_there(plan, found, entries) ||
            !is_all_there_is(plan, found) || may_change_by_other_name(plan, found, &later) || !is_refilled(plan, found))
            continue;
        make_member_copy(plan, found, &later, entries, *read);
        return true;
    }
    return false;
}
