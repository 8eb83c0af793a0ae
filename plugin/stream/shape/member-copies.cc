#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "roots.h"
#include "stream/shape/member-copies.h"
#include "stream/shape/refills.h"

bool lies_in(const object *thing, byte_range bytes, const object *holder, byte_range member_bytes) {
    for (; thing != holder; thing = thing->parent) {
        if (thing->kind == OBJECT_ELEMENT)
            bytes = thing->within;
        else if (is_storage(thing))
            bytes = thing->offset == UNKNOWN_OFFSET ? ALL_BYTES : byte_range{thing->offset, thing->offset + 1};
        else
            return false;
    }
    return ranges_overlap(bytes, member_bytes);
}

bool points_to_sized(tree operand) {
    return DECL_P(operand) && POINTER_TYPE_P(TREE_TYPE(operand)) && is_gimple_reg(operand) &&
           size_of(TREE_TYPE(TREE_TYPE(operand))) > 0;
}

/* Making a copy */

/* What stands for an object of this type at that place; or null if that is not in the member. */
static tree in_copy(const member &found, tree view, const steady_place &place, tree type) {
    HOST_WIDE_INT offset = place.offset - found.place.offset;
    if (!have_one_base(place, found.place) || offset < 0 || size_of(type) <= 0 ||
        offset + size_of(type) > size_of(found.type))
        return NULL_TREE;
    return build2(MEM_REF, type, view, build_int_cst(build_pointer_type(type), offset));
}

/* Null if the operand stays. */
static tree lead_to_copy(stream_plan *plan, const member &found, tree view, tree operand, gimple *user) {
    if (points_to_sized(operand)) {
        tree target = in_copy(found, view, steady_target_of(plan, operand, user), TREE_TYPE(TREE_TYPE(operand)));
        return target && integer_zerop(TREE_OPERAND(target, 1)) ? view : NULL_TREE;
    }
    if (TREE_CODE(operand) == ADDR_EXPR) {
        tree target = lead_to_copy(plan, found, view, TREE_OPERAND(operand, 0), user);
        return target ? build1(ADDR_EXPR, TREE_TYPE(operand), target) : NULL_TREE;
    }
    if (tree holder = handled_component_p(operand) ? lead_to_copy(plan, found, view, TREE_OPERAND(operand, 0), user)
                                                   : NULL_TREE) {
        tree part = unshare_expr(operand);
        TREE_OPERAND(part, 0) = holder;
        return part;
    }
    bool is_reference = handled_component_p(operand) || TREE_CODE(operand) == MEM_REF;
    return is_reference ? in_copy(found, view, steady_place_of(plan, operand, user), TREE_TYPE(operand)) : NULL_TREE;
}

static void emit_copy(member_copy *made, const member &found, tree view, edge entry) {
    basic_block block = split_edge(entry);
    emit_assign(block, view, fold_build_pointer_plus_hwi(unshare_expr(found.place.pointer), found.place.offset));
    gimple_stmt_iterator at = gsi_last_bb(block);
    tree constructor = special_member_of(found.type, COPY_CONSTRUCTOR);
    emit_statement(block, constructor == void_node
                              ? build_call_to(builtin_decl_explicit(BUILT_IN_MEMCPY),
                                              {address_of(made->copy), view, TYPE_SIZE_UNIT(found.type)})
                              : build_call_to(constructor, {address_of(made->copy), view}));
    emit_assign(block, view, address_of(made->copy));
    for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at)) {
        gimple_set_no_warning(gsi_stmt(at), true);
        made->statements.safe_push(gsi_stmt(at));
    }
}

static void set_operand(const replaced_operand &change) {
    *change.slot = change.operand;
    if (gimple_assign_single_p(change.statement) && change.slot == gimple_assign_rhs1_ptr(change.statement))
        gimple_assign_set_rhs_code(change.statement, TREE_CODE(change.operand));
}

/* An address that is no constant needs a statement of its own. */
static void replace_operand(member_copy *made, replaced_operand change) {
    made->replaced.safe_push({change.statement, change.slot, *change.slot});
    if (TREE_CODE(change.operand) == ADDR_EXPR) {
        tree address = new_variable(TREE_TYPE(change.operand), NULL);
        gimple_stmt_iterator at = gsi_for_stmt(change.statement);
        gimple *assignment = gimple_build_assign(address, change.operand);
        gimple_set_location(assignment, gimple_location(change.statement));
        gsi_insert_before(&at, assignment, GSI_SAME_STMT);
        change.operand = address;
    }
    set_operand(change);
}

void make_member_copy(stream_plan *plan, const member &found, hash_set<basic_block> *later, const vec<edge> &entries,
                      const use &read) {
    member_copy *made = *plan->shape->members.safe_push(new member_copy);
    made->holder = found.holder;
    made->bytes = found.bytes;
    use all = read;
    all.base = found.holder;
    all.bytes = found.bytes;
    made->name = xstrdup(name_of_memory(plan, all));
    made->location = statement_location(plan, read);
    made->copy = create_tmp_var_raw(found.type);
    gimple_add_tmp_var(made->copy);
    DECL_NAME(made->copy) = get_identifier(made->name);
    DECL_SOURCE_LOCATION(made->copy) = made->location;
    TREE_ADDRESSABLE(made->copy) = true;
    plan->mark->locals->add(keep(made->copy));
    plan->shape->objects.safe_push(made->copy);

    /* All are found before any is replaced, as they are recognised by one another. */
    tree view = new_variable(build_pointer_type(found.type), NULL);
    auto_vec<replaced_operand> changes;
    for (basic_block block : plan->blocks->blocks) {
        if (!later->contains(block))
            continue;
        made->blocks.safe_push(block);
        for_each_statement(block, [&](gimple *statement) {
            for_each_operand(statement, [&](tree *slot) {
                if (tree replacement = lead_to_copy(plan, found, view, *slot, statement))
                    changes.safe_push({statement, slot, replacement});
            });
        });
    }
    for (const replaced_operand &change : changes)
        replace_operand(made, change);
    if (TREE_CODE(found.place.pointer) == ADDR_EXPR)
        TREE_ADDRESSABLE(TREE_OPERAND(found.place.pointer, 0)) = true;
    input_location = plan->mark->location;
    free_dominance_info(CDI_DOMINATORS);
    for (edge entry : entries)
        emit_copy(made, found, view, entry);
}

/* Judging it */

static bool leads_into_copy(const member_copy &made, const address &value) {
    return lies_in(value.base, ALL_BYTES, variable_object(made.copy), ALL_BYTES);
}

/* A pointer to the holder does no harm unless it is followed. */
static bool leads_into_original(const member_copy &made, const address &value) {
    if (value.base == made.holder && (value.bounds.low < made.bytes.low || value.bounds.high > made.bytes.high))
        return false;
    return lies_in(value.base, bytes_at(value, 1), made.holder, made.bytes) &&
           !(value.base == made.holder && value.offset == made.bytes.low);
}

/* Whether a variable holds such a pointer when the statement runs. */
static bool holds_pointer(stream_plan *plan, const member_copy &made, tree variable, gimple *statement,
                          bool (*leads_there)(const member_copy &, const address &)) {
    bool is_found = false;
    plan->analysis->statement = statement;
    for_each_pointer_in(plan->analysis, variable, [&](byte_range, const vec<address> &values) {
        for (const address &value : values)
            is_found |= leads_there(made, value);
    });
    return is_found;
}

/* An iterator of the original must not meet one of the copy. */
static bool is_mixed_with_original(stream_plan *plan, const member_copy &made) {
    for (const use &each : plan->uses)
        if (made.blocks.contains(each.where->block) &&
            (lies_in(each.base, each.bytes, made.holder, made.bytes) ||
             (asks_for_capacity(each) && leads_into_copy(made, start_of(each.base)))))
            return true;
    bool is_found = false;
    for (gimple *statement : statements_of(cfun)) {
        basic_block block = gimple_bb(statement);
        bool has_copy = made.blocks.contains(block);
        if (made.statements.contains(statement))
            continue;
        auto_vec<mention> names;
        collect_mentions(statement, &names);
        for (const mention &named : names) {
            if (named.kind == MENTION_ASSIGN || variable_object(named.variable) == made.holder)
                continue;
            if (has_copy)
                is_found |= holds_pointer(plan, made, named.variable, statement, leads_into_original);
            else if (!region_has(plan->blocks, block) || !is_per_item(plan, variable_object(named.variable)))
                is_found |= holds_pointer(plan, made, named.variable, statement, leads_into_copy);
        }
    }
    return is_found;
}

/* Whether a pointer to the copy may outlast the item. */
static bool is_kept(stream_plan *plan, const member_copy &made) {
    for (object *holder : plan->analysis->holders)
        for (const stored_pointer &store : *plan->analysis->stores.get(holder))
            if (leads_into_copy(made, store.value) &&
                !(root_of(holder)->kind == OBJECT_VARIABLE && is_per_item(plan, root_of(holder)) &&
                  variable_of(plan, root_of(holder)->decl)->role == ROLE_ITEM))
                return true;
    bool is_found = false;
    for (basic_block block : made.blocks)
        for_each_statement(block, [&](gimple *statement) {
            tree target = gimple_get_lhs(statement);
            const stream_variable *variable = target && DECL_P(target) ? variable_of(plan, target) : NULL;
            const vec<address> *values = plan->analysis->values.get(statement);
            for (unsigned i = 0; variable && variable->role != ROLE_ITEM && values && i < values->length(); i++)
                is_found |= leads_into_copy(made, (*values)[i]);
        });
    return is_found;
}

void drop_member_copy(member_copy *made) {
    while (!made->statements.is_empty())
        remove_statement(made->statements.pop());
}

bool revoke_member_copy(stream_plan *plan) {
    member_copy *made = plan->shape->members.is_empty() ? NULL : plan->shape->members.last();
    if (!made || made->is_judged)
        return false;
    made->is_judged = true;
    if (!is_mixed_with_original(plan, *made) && !is_kept(plan, *made)) {
        plan->shape->copied.safe_push({.original = NULL,
                                       .name = made->name,
                                       .location = made->location,
                                       .is_filled_by_source = true,
                                       .is_guessed = false});
        return false;
    }
    drop_member_copy(made);
    for (const replaced_operand &old : made->replaced)
        set_operand(old);
    return true;
}
