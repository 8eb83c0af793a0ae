/* Finds the groups of accesses that no test of subscripts can keep apart, and what can be done for each.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "loop/plan/plan.h"

bool update_group::holds(const memory_access &access) const {
    for (const memory_access &member : accesses)
        if (member.statement == access.statement && member.reference == access.reference &&
            member.writes == access.writes && member.root == access.root)
            return true;
    return false;
}

const update_group *update_plan::group_of(const memory_access &access) const {
    for (const update_group *group : groups)
        if (group->holds(access))
            return group;
    return NULL;
}

bool update_plan::has(update_kind kind) const {
    for (const update_group *group : groups)
        if (group->kind == kind)
            return true;
    return false;
}

namespace {

/* What a place follows from.  */
struct place_form {
    unsigned counters = 0; /* a bit for each level */
    bool has_trips = false, has_choices = false, is_irregular = false;

    place_form(const formula_table &table, formula f) {
        auto_bitmap seen;
        add(table, f, seen);
    }
    void add(const formula_table &table, formula f, bitmap seen);
};

void place_form::add(const formula_table &table, formula f, bitmap seen) {
    is_irregular |= f == UNKNOWN_FORMULA;
    if (f == UNKNOWN_FORMULA || !table.varies(f) || !bitmap_set_bit(seen, f))
        return;
    const spar_formula &content = table[f];
    switch (content.operation) {
    case SPAR_COUNTER:
        counters |= 1u << content.a;
        return;
    case SPAR_TRIP:
        has_trips = true;
        return;
    case SPAR_ANY:
    case SPAR_DIVIDE:
    case SPAR_SHIFT_RIGHT:
    case SPAR_MASK:
        is_irregular = true;
        return;
    case SPAR_SELECT:
        has_choices = true;
        break;
    default:
        break;
    }
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = 0; i < spar_operand_count(content.operation); i++)
        add(table, operands[i], seen);
}

struct planner {
    loop_plan *loop;
    value_reader &reader;
    const vec<memory_access> &all;
    vec<tree> &roots; /* by access */

    bool meet(unsigned a, unsigned b) const {
        return may_meet(all[a], roots[a], all[b], roots[b]);
    }
    place_form form_of(formula f) const {
        return place_form(loop->formulas, f);
    }
    bool is_scattered(const memory_access &access) const {
        return !access.root || form_of(access.address).is_irregular;
    }
    bool is_invariant(tree value);
    bool stores_one_value(const update_group &group);
    bool is_chosen_by_data(const memory_access &store);
    formula own_part_of(const memory_access &access);
    bool stays_in_own_parts(const update_group &group);
    bool only_guards_stores(const memory_access &load, const update_group &group);
    bool may_have_other_name(const update_group &group) const;
    bool commutes(const update_group &group) const;
    bool is_sum(const update_group &group) const;
    bool stores_to_fixed_places(const update_group &group) const;
    void classify(update_group *group);
    update_group *gather(unsigned first, bitmap taken) const;
};

bool planner::is_invariant(tree value) {
    if (TREE_CODE(value) == CONSTRUCTOR)
        return CONSTRUCTOR_NELTS(value) == 0;
    if (TREE_CODE(value) != SSA_NAME)
        return is_gimple_min_invariant(value);
    if (!loop->formulas.varies(reader.value(value)))
        return true;
    formula *parameter = SSA_NAME_IS_DEFAULT_DEF(value) ? loop->parameters.get(SSA_NAME_VAR(value)) : NULL;
    return parameter && !loop->formulas.varies(*parameter);
}

bool planner::stores_one_value(const update_group &group) {
    gimple *first = group.accesses[0].statement;
    for (const memory_access &access : group.accesses)
        if (access.writes &&
            (!gimple_assign_single_p(access.statement) || !is_invariant(gimple_assign_rhs1(access.statement)) ||
             !are_computed_alike(gimple_assign_rhs1(access.statement), gimple_assign_rhs1(first))))
            return false;
    return true;
}

/* `if (v[i] == key) *last = i` and `*last = v[i]`.  The test of subscripts can judge `if (i == k) *last = v[i]`.  */
bool planner::is_chosen_by_data(const memory_access &store) {
    const formula_table &table = loop->formulas;
    if (is_scattered(store) || form_of(store.address).counters)
        return false;
    if (table.depends_on_data(store.condition))
        return true;
    return !table.varies(store.condition) && gimple_assign_single_p(store.statement) &&
           table.depends_on_data(reader.value(gimple_assign_rhs1(store.statement)));
}

/* The address of the row or struct that holds the place, if each iteration has another, as with `table[y][x][v]` under
   `collapse(2)`; or else unknown.  */
formula planner::own_part_of(const memory_access &access) {
    tree part = access.root ? access.reference : NULL_TREE;
    while (part && handled_component_p(part)) {
        place_form form = form_of(reader.address(part));
        if (!form.is_irregular && !form.has_trips)
            break;
        part = TREE_OPERAND(part, 0);
    }
    if (!part || !TYPE_SIZE(TREE_TYPE(part)))
        return UNKNOWN_FORMULA;
    unsigned told_apart = 0;
    for (tree outer = part;; outer = TREE_OPERAND(outer, 0)) {
        bool is_base = !handled_component_p(outer);
        if (is_base || TREE_CODE(outer) == ARRAY_REF) {
            place_form form = form_of(is_base ? reader.address(outer) : reader.value(TREE_OPERAND(outer, 1)));
            if (form.is_irregular || form.has_trips || form.has_choices)
                return UNKNOWN_FORMULA;
            if (pow2p_hwi(form.counters))
                told_apart |= form.counters;
        }
        if (is_base)
            break;
    }
    return told_apart == (1u << loop->nest->depth) - 1 ? reader.address(part) : UNKNOWN_FORMULA;
}

bool planner::stays_in_own_parts(const update_group &group) {
    formula part = own_part_of(group.accesses[0]);
    for (const memory_access &access : group.accesses)
        if (part == UNKNOWN_FORMULA || own_part_of(access) != part)
            return false;
    return true;
}

/* In `if (!seen[k]) seen[k] = 1, *changed = 1` it does not matter how many iterations pass the test.  */
bool planner::only_guards_stores(const memory_access &load, const update_group &group) {
    gimple *user = load.statement;
    use_operand_p use;
    while (is_gimple_assign(user) && TREE_CODE(gimple_assign_lhs(user)) == SSA_NAME)
        if (!single_imm_use(gimple_assign_lhs(user), &use, &user))
            return false;
    basic_block store_block = gimple_bb(group.accesses[0].statement);
    if (!is_a<gcond *>(user) || !single_pred_p(store_block) || single_pred(store_block) != gimple_bb(user) ||
        !single_succ_p(store_block) || !find_edge(gimple_bb(user), single_succ(store_block)) ||
        !are_computed_alike(load.reference, group.accesses[0].reference))
        return false;
    for (gphi_iterator at = gsi_start_phis(single_succ(store_block)); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())))
            return false;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(store_block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
        gimple *statement = gsi_stmt(at);
        if (!is_gimple_assign(statement))
            return false;
        if (gimple_vdef(statement) && statement != group.accesses[0].statement &&
            (!is_invariant(gimple_assign_rhs1(statement)) ||
             loop->formulas.varies(reader.address(gimple_assign_lhs(statement)))))
            return false;
    }
    return true;
}

bool is_written_between(gimple *load, gimple *store, const update_group &group) {
    for (tree state = gimple_vuse(store); state != gimple_vuse(load);) {
        gimple *earlier = SSA_NAME_DEF_STMT(state);
        if (!(state = gimple_vuse(earlier)))
            return true;
        for (const memory_access &access : group.accesses)
            if (access.statement == earlier)
                return true;
    }
    return false;
}

/* No run checks that two tables lead to different rows, and an iteration must see its own updates through either.  */
bool planner::may_have_other_name(const update_group &group) const {
    auto is_in_row = [](const memory_access &access) {
        return !access.root && access.reference && TREE_CODE(access.reference) != COMPONENT_REF;
    };
    const memory_access &update = group.accesses[0];
    for (unsigned i = 0; i < all.length() && is_in_row(update); i++)
        if (roots[i] && is_in_row(all[i]) && !group.holds(all[i]) &&
            TYPE_MODE(TREE_TYPE(all[i].reference)) == TYPE_MODE(TREE_TYPE(update.reference)) &&
            !POINTER_TYPE_P(TREE_TYPE(all[i].reference)))
            return true;
    return false;
}

bool reads_only_by(const update_group &group, hash_set<gimple *> &loads) {
    for (const memory_access &access : group.accesses)
        if (!access.writes && !loads.contains(access.statement))
            return false;
    return true;
}

bool planner::commutes(const update_group &group) const {
    if (may_have_other_name(group))
        return false;
    commuting_update first = read_commuting_update(group.accesses[0].statement);
    hash_set<gimple *> loads;
    for (const memory_access &access : group.accesses) {
        if (!access.writes)
            continue;
        commuting_update update = read_commuting_update(access.statement);
        if (update.operation == ERROR_MARK || update.operation != first.operation ||
            is_written_between(update.load, update.store, group) ||
            !types_compatible_p(TREE_TYPE(access.reference), TREE_TYPE(group.accesses[0].reference)))
            return false;
        loads.add(update.load);
    }
    return reads_only_by(group, loads);
}

bool planner::is_sum(const update_group &group) const {
    hash_set<gimple *> loads;
    for (const memory_access &access : group.accesses) {
        if (!access.writes)
            continue;
        ordered_sum sum = read_ordered_sum(access.statement);
        if (!sum.load || is_written_between(sum.load, sum.store, group))
            return false;
        loads.add(sum.load);
    }
    return reads_only_by(group, loads) && !may_have_other_name(group);
}

bool planner::stores_to_fixed_places(const update_group &group) const {
    for (const memory_access &access : group.accesses)
        if (loop->formulas.varies(access.address) || !loop->formulas.is_constant(access.size) ||
            !gimple_assign_single_p(access.statement) || TREE_THIS_VOLATILE(access.reference) ||
            TREE_CODE(access.reference) == BIT_FIELD_REF || contains_bitfld_component_ref_p(access.reference) ||
            reverse_storage_order_for_component_p(access.reference))
            return false;
    return true;
}

/* The first round of a recursive function has been inlined, and the rest is still a call.  */
gimple *find_hidden_call(const update_group &group) {
    hash_set<tree> inlined;
    for (const memory_access &access : group.accesses)
        for (tree scope = gimple_block(access.statement); access.writes && scope && TREE_CODE(scope) == BLOCK;
             scope = BLOCK_SUPERCONTEXT(scope))
            if (inlined_function_outer_scope_p(scope) && BLOCK_ABSTRACT_ORIGIN(scope))
                inlined.add(BLOCK_ABSTRACT_ORIGIN(scope));
    for (gimple *statement : statements_of(cfun))
        if (is_gimple_call(statement) && gimple_call_fndecl(statement) &&
            inlined.contains(DECL_ORIGIN(gimple_call_fndecl(statement))))
            return statement;
    return NULL;
}

/* Plain stores at scattered places are the programmer's word, and a fixed place that is read is for the dependence test to
   refuse.  */
void planner::classify(update_group *group) {
    update_plan &plan = loop->updates;
    bool reads = false, guards_only = true, is_fixed = !is_scattered(group->accesses[0]);
    for (const memory_access &access : group->accesses) {
        reads |= access.reads;
        guards_only &= !access.reads || (access.reference && only_guards_stores(access, *group));
    }
    group->stores_one_value = guards_only && stores_one_value(*group);
    group->hidden_call = find_hidden_call(*group);
    if (is_fixed ? reads || group->stores_one_value : !reads) {
        delete group;
    } else if (!is_fixed && (stays_in_own_parts(*group) || group->stores_one_value)) {
        plan.harmless.safe_push(group);
    } else {
        if (!group->hidden_call && (is_fixed ? stores_to_fixed_places(*group) : commutes(*group)))
            group->kind = is_fixed ? UPDATE_LAST_STORE : UPDATE_COMMUTES;
        group->is_sum = !group->hidden_call && !is_fixed && is_sum(*group);
        plan.groups.safe_push(group);
    }
}

update_group *planner::gather(unsigned first, bitmap taken) const {
    auto_vec<unsigned> members;
    members.safe_push(first);
    bitmap_set_bit(taken, first);
    auto_bitmap is_member;
    bitmap_set_bit(is_member, first);
    for (unsigned next = 0; next < members.length(); next++)
        for (unsigned other = 0; other < all.length(); other++)
            if ((all[members[next]].writes || all[other].writes) && !bitmap_bit_p(is_member, other) &&
                meet(members[next], other)) {
                members.safe_push(other);
                bitmap_set_bit(is_member, other);
            }
    bitmap_ior_into(taken, is_member);
    update_group *group = new update_group();
    group->root = roots[first];
    for (unsigned member : members)
        group->accesses.safe_push(all[member]);
    return group;
}

bool may_precede(const vec<memory_access> &all, unsigned store, unsigned load) {
    return store < load || loop_outer(find_common_loop(gimple_bb(all[store].statement)->loop_father,
                                                       gimple_bb(all[load].statement)->loop_father));
}

/* A call by its prototype, and a store to a private copy, count here too.  */
void find_renewed(update_plan *plan) {
    const vec<memory_access> &all = plan->all;
    auto root = [&](unsigned i) { return all[i].root ? all[i].root : plan->roots[i]; };
    for (unsigned store = 0; store < all.length(); store++) {
        const update_group *group = all[store].writes ? plan->group_of(all[store]) : NULL;
        if (!all[store].writes || (group && plan->is_inspected(group)))
            continue;
        for (unsigned load = 0; load < all.length(); load++)
            if (all[load].reads && load != store && may_precede(all, store, load) &&
                may_meet(all[store], root(store), all[load], root(load)))
                plan->renewed.safe_push({.load = all[load], .store = all[store]});
    }
}

/* The link takes `&sums[key[i]]` and `item[i]` for another element in each iteration.  */
void add_handed_pointer(loop_plan *loop, const memory_access &access) {
    tree root;
    int argument = find_handed_pointer(loop, access, &root);
    if (argument < 0)
        return;
    update_group *group = new update_group();
    group->root = root;
    group->argument = argument;
    group->accesses.safe_push(access);
    loop->updates.groups.safe_push(group);
}

} // namespace

void plan_updates(loop_plan *loop) {
    update_plan *plan = &loop->updates;
    planner state = {.loop = loop, .reader = loop->found->reader, .all = loop->found->all, .roots = plan->roots};
    bool is_needed = false;
    for (const memory_access &access : state.all)
        is_needed |= access.writes && (state.is_scattered(access) || state.is_chosen_by_data(access));
    if (!is_needed)
        return;
    find_owners(loop, state.all, &state.roots);
    auto_bitmap taken;
    for (bool scattered : {true, false})
        for (unsigned i = 0; i < state.all.length(); i++) {
            const memory_access &access = state.all[i];
            if (!access.writes || !state.roots[i] || bitmap_bit_p(taken, i) ||
                !(scattered ? state.is_scattered(access) : state.is_chosen_by_data(access)))
                continue;
            state.classify(state.gather(i, taken));
        }
    for (const memory_access &access : state.all)
        if (access.writes && state.is_scattered(access))
            add_handed_pointer(loop, access);
}

void finish_update_plan(loop_plan *loop) {
    update_plan *plan = &loop->updates;
    /* A callee that is handed the place must find the iteration's own updates there.  */
    for (const update_group *handed : plan->groups)
        for (update_group *group : plan->groups)
            if (handed->argument >= 0 && group->root == handed->root)
                group->kind = UPDATE_ORDERED;
    /* One inspection must clear all that a device, or the ranks, cannot defer.  */
    if (plan->has(UPDATE_ORDERED))
        for (update_group *group : plan->groups)
            if (group->kind == UPDATE_LAST_STORE || is_distributed(loop->nest->mark))
                group->kind = UPDATE_ORDERED;
    if (plan->groups.is_empty())
        return;
    plan->all.safe_splice(loop->found->all);
    find_renewed(plan);
}
