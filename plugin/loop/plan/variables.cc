/* Sorts the variables that a body names into captures, privates, last values and copies.  */
#include "gcc-compat.h"

#include "loop/plan/body.h"
#include "loop/plan/members.h"
#include "options.h"

namespace {

struct usage {
    gimple *assignment; /* the first, in the body, of the whole variable */
    bool one_value;     /* all of those assign the same constant */
    bool updated, addressed;
    bool named_outside, changed_outside, read_outside, addressed_outside;
    tree allocated_size; /* if it points at a variable-length array */
};

struct sorter {
    loop_body *body;
    function_analysis *analysis;
    hash_map<tree, usage> usages;
    region function_blocks;

    void note(gimple *statement, bool inside);
    void scan_function();
    bool is_index(tree variable) const;
    bool is_always_assigned(tree variable) const;
    tree declared_size(tree variable);
    bool is_range_changed();
    void add_private(tree variable, const usage &use, liveness *outside);
    bool has_alias(tree variable);
    bool sort_by_members(tree variable, const usage &use, liveness *outside);
    bool sort_by_clause(tree variable);
    void sort(tree variable, liveness *inside, liveness *outside);
};

tree assigned_constant(gimple *statement) {
    return gimple_assign_single_p(statement) && CONSTANT_CLASS_P(gimple_assign_rhs1(statement))
               ? gimple_assign_rhs1(statement)
               : NULL_TREE;
}

void note_assignment(usage *use, gimple *statement) {
    tree constant = assigned_constant(statement);
    if (!use->assignment) {
        use->assignment = statement;
        use->one_value = constant;
    }
    use->one_value = use->one_value && constant && operand_equal_p(constant, assigned_constant(use->assignment), 0);
}

void sorter::note(gimple *statement, bool inside) {
    auto_vec<mention> mentions;
    collect_mentions(statement, &mentions);
    for (const mention &named : mentions) {
        bool existed;
        usage &use = usages.get_or_insert(named.variable, &existed);
        if (!existed)
            use = {};
        if (!inside) {
            use.named_outside = true;
            use.read_outside |= named.kind == MENTION_READ;
            use.addressed_outside |= named.kind == MENTION_ADDRESS;
            use.changed_outside |= named.kind != MENTION_READ;
            if (named.kind == MENTION_ASSIGN && gimple_alloca_call_p(statement))
                use.allocated_size =
                    gimple_call_alloca_for_var_p(as_a<gcall *>(statement)) ? gimple_call_arg(statement, 0) : NULL_TREE;
            continue;
        }
        if (named.kind == MENTION_ASSIGN)
            note_assignment(&use, statement);
        use.updated |= named.kind == MENTION_UPDATE;
        use.addressed |= named.kind == MENTION_ADDRESS;
    }
}

void sorter::scan_function() {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        function_blocks.blocks.safe_push(block);
        bitmap_set_bit(function_blocks.members, block->index);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            note(gsi_stmt(at), region_has(&body->blocks, block));
    }
}

bool sorter::is_index(tree variable) const {
    for (unsigned d = 0; d < body->nest->depth; d++)
        if (body->nest->levels[d].index == variable)
            return true;
    return false;
}

bool assigns(basic_block block, tree variable) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gimple_get_lhs(gsi_stmt(at)) == variable)
            return true;
    return false;
}

bool sorter::is_always_assigned(tree variable) const {
    auto_vec<basic_block> unassigned;
    auto_bitmap seen;
    unassigned.safe_push(body->blocks.blocks[0]);
    while (!unassigned.is_empty()) {
        basic_block block = unassigned.pop();
        if (!region_has(&body->blocks, block))
            return false;
        if (!bitmap_set_bit(seen, block->index) || assigns(block, variable))
            continue;
        edge out;
        edge_iterator iterator;
        FOR_EACH_EDGE (out, iterator, block->succs)
            unassigned.safe_push(out->dest);
    }
    return true;
}

/* Copies an expression about the function's entry for use at the loop.  Returns a variable that rules that out.  */
tree copy_if_unchanged(tree *slot, int *walk_subtrees, void *data) {
    while (TREE_CODE(*slot) == SAVE_EXPR)
        *slot = TREE_OPERAND(*slot, 0);
    if (TREE_CODE(*slot) == SSA_NAME || TREE_CODE(*slot) == ERROR_MARK)
        return *slot;
    const usage *use = DECL_P(*slot) ? static_cast<sorter *>(data)->usages.get(*slot) : NULL;
    if (use && !DECL_ARTIFICIAL(*slot) && (use->changed_outside || use->assignment || use->addressed))
        return *slot;
    return copy_tree_r(slot, walk_subtrees, NULL);
}

tree sorter::declared_size(tree variable) {
    const usage *use = usages.get(variable);
    if (use->allocated_size)
        return use->allocated_size;
    tree count = TREE_CODE(variable) == PARM_DECL ? parameter_shape(variable).count : NULL_TREE;
    if (!count || use->changed_outside)
        return NULL_TREE;
    tree size = bytes_in_elements(TREE_TYPE(variable), count);
    return walk_tree(&size, copy_if_unchanged, this, NULL) ? NULL_TREE : size;
}

bool sorter::is_range_changed() {
    const loop_nest *nest = body->nest;
    auto is_assigned = [&](tree variable, bad_assignment::kind_type kind) {
        const usage *use = usages.get(variable);
        if (use && use->assignment)
            body->bad_assignments.safe_push({.kind = kind, .variable = variable, .statement = use->assignment});
        return use && use->assignment;
    };
    for (unsigned d = 0; d < nest->depth; d++)
        if (is_assigned(nest->levels[d].index, bad_assignment::TO_INDEX))
            return true;
    for (tree variable : nest->range_variables)
        if (is_assigned(variable, bad_assignment::TO_RANGE))
            return true;
    return false;
}

void sorter::add_private(tree variable, const usage &use, liveness *outside) {
    body->privates.safe_push(variable);
    if (!TREE_ADDRESSABLE(variable) && !is_global_var(variable) && !is_live_at(outside, variable, body->after))
        return;
    assignment_kind kind = is_always_assigned(variable)                      ? ASSIGNED_ALWAYS
                           : use.one_value && !use.addressed && !use.updated ? ASSIGNED_ONE_VALUE
                                                                             : ASSIGNED_SOMETIMES;
    body->last_values.safe_push({.variable = variable, .reference = variable, .kind = kind});
}

/* Whether the body may reach the variable through a pointer from outside it, or by name in a callee.  That would be the
   original, not the iteration's own.  */
bool sorter::has_alias(tree variable) {
    bool is_global = is_global_var(variable);
    bool callers_know_address = is_global && (TREE_PUBLIC(variable) || TREE_ADDRESSABLE(variable));
    bool has_other_names = is_global || usages.get(variable)->addressed_outside;
    for (basic_block block : body->blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); has_other_names && !gsi_end_p(at); gsi_next(&at)) {
            const effects &made = effects_of(analysis, gsi_stmt(at));
            if (is_global && (made.flags & EFFECT_UNSEEN))
                return true;
            for (const effect &access : made.accesses) {
                if (variable_used(access) == variable && !statement_names(gsi_stmt(at), variable))
                    return true;
                if (callers_know_address && access.base->kind == OBJECT_POINTEE)
                    return true;
            }
        }
    return false;
}

/* Returns whether the body uses it as a temporary, member by member.  */
bool sorter::sort_by_members(tree variable, const usage &use, liveness *outside) {
    member_usage members;
    tree type = TREE_TYPE(variable);
    bool has_members = AGGREGATE_TYPE_P(type) || (TREE_CODE(type) == COMPLEX_TYPE && !is_gimple_reg(variable));
    if (!has_members || !use.updated || (VAR_P(variable) && DECL_THREAD_LOCAL_P(variable)) ||
        !is_memberwise_temporary(body->blocks, variable, &members) || has_alias(variable))
        return false;
    body->privates.safe_push(variable);
    if (members.reads_others)
        body->captures.safe_push({.variable = variable, .by_reference = false});
    bool is_read_later = is_global_var(variable) || use.addressed_outside ||
                         (use.read_outside && is_live_at(outside, variable, body->after));
    if (!is_read_later)
        return true;
    /* The host hands in the old values, in case no iteration stores them; it need not have any.  */
    variable->base.nowarning_flag = true;
    for (const stored_member &member : members.stored)
        body->last_values.safe_push({.variable = variable,
                                     .reference = member.reference,
                                     .kind = member.is_always_stored ? ASSIGNED_ALWAYS : ASSIGNED_SOMETIMES});
    return true;
}

/* Anything larger would strain a worker's stack, and a device's private memory.  */
const int LARGEST_LOCAL_COPY = 4096;

/* Returns whether a clause names it.  */
bool sorter::sort_by_clause(tree variable) {
    const vec<clause> &clauses = body->nest->mark->clauses;
    for (unsigned i = 0; i < clauses.length(); i++) {
        const clause &given = clauses[i];
        tree size = body->nest->copy_sizes[i];
        if (!size || (given.variable != variable && variable_length_pointer(given.variable) != variable))
            continue;
        copied_variable copy = {.given = &given,
                                .variable = variable,
                                .kind = copied_variable::BY_REFERENCE,
                                .type = TREE_TYPE(variable),
                                .size = size};
        if (is_about_elements(given) && COMPLETE_TYPE_P(TREE_TYPE(given.variable))) {
            copy.kind = copied_variable::BY_POINTER;
            copy.type = TREE_TYPE(TREE_TYPE(given.variable));
        } else if (is_gimple_reg_type(copy.type)) {
            copy.kind = copied_variable::IN_CONTEXT;
        }
        bool is_local = given.kind == CLAUSE_PRIVATE && !is_about_elements(given) &&
                        compare_tree_int(size, LARGEST_LOCAL_COPY) <= 0;
        if (is_local || copy.kind != copied_variable::BY_REFERENCE)
            body->privates.safe_push(variable);
        if (!is_local)
            body->copies.safe_push(copy);
        return true;
    }
    return false;
}

/* `private(p)`, where the body only follows p, would give every iteration a wild pointer.  */
bool lacks_value(const clause *given, const usage &use) {
    return given && given->kind == CLAUSE_PRIVATE && !is_about_elements(*given) && !use.assignment && !use.updated &&
           !use.addressed;
}

void sorter::sort(tree variable, liveness *inside, liveness *outside) {
    const usage use = *usages.get(variable);
    if (!is_index(variable) && sort_by_clause(variable)) {
        if (lacks_value(clause_naming(body->nest->mark, variable), use))
            body->bad_assignments.safe_push({.kind = bad_assignment::MISSING, .variable = variable});
        return;
    }
    bool is_temporary = is_compilers_own(variable) && !is_global_var(variable) && !use.named_outside;
    if (is_index(variable) || is_temporary || body->nest->mark->locals->contains(variable))
        return;

    tree type = TREE_TYPE(variable);
    bool is_plain = !TYPE_VOLATILE(type) && !TYPE_ATOMIC(type);
    if (use.assignment && is_plain && !is_live_at(inside, variable, body->blocks.blocks[0])) {
        add_private(variable, use, outside);
        return;
    }
    if (is_plain && sort_by_members(variable, use, outside))
        return;
    if (use.assignment && is_plain && is_gimple_reg_type(type)) {
        body->bad_assignments.safe_push({.kind = bad_assignment::CARRIED,
                                         .variable = variable,
                                         .statement = use.assignment,
                                         .is_named_outside = use.named_outside});
        return;
    }
    if (is_global_var(variable))
        return;
    bool by_value = is_gimple_reg_type(type) && is_plain && !use.addressed && !use.updated;
    body->captures.safe_push({.variable = variable,
                              .by_reference = !by_value,
                              .declared_size = by_value ? declared_size(variable) : NULL_TREE});
}

} // namespace

void sort_variables(loop_body *body, function_analysis *analysis) {
    sorter state;
    state.body = body;
    state.analysis = analysis;
    state.scan_function();
    if (state.is_range_changed())
        return;
    for (unsigned d = 0; d < body->nest->depth; d++) {
        const loop_level &level = body->nest->levels[d];
        body->privates.safe_push(level.index);
        if (DECL_P(level.first))
            body->captures.safe_push({.variable = level.first, .by_reference = false});
    }
    liveness inside(&body->blocks, NULL), outside(&state.function_blocks, NULL);
    for (tree variable : inside.variables)
        state.sort(variable, &inside, &outside);
}
