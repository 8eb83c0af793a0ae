/* Moves a statement that belongs with the source out of a later part: down, to where the next item starts, or else up.

       while (p) { print(work(p)); p = p->next; }          down
       while (read(f, &x)) print(work(x), at_end(f));      up */
#include "gcc-compat.h"

#include "emit/code.h"
#include "stream/shape/shape.h"

namespace {

/* A statement, after those that compute its operands. */
struct mover {
    stream_plan *plan;
    auto_vec<gimple *> slice;
    basic_block home;

    mover(stream_plan *plan, gimple *statement);
    bool commutes_with(gimple *other) const;
    bool has_operands_from_source() const;
    bool move_down();
    bool move_up();
    bool move_past(hash_set<gimple *> *work);
    void place_before(gimple_stmt_iterator *place);
    void place_in_source(gimple_stmt_iterator *place);
};

} // namespace

static bool is_temporary(tree operand) {
    return operand && VAR_P(operand) && DECL_ARTIFICIAL(operand) && is_gimple_reg(operand);
}

mover::mover(stream_plan *plan, gimple *statement) : plan(plan), home(gimple_bb(statement)) {
    slice.safe_push(statement);
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    for (gsi_prev(&at); !gsi_end_p(at); gsi_prev(&at)) {
        tree result = is_gimple_assign(gsi_stmt(at)) ? gimple_assign_lhs(gsi_stmt(at)) : NULL_TREE;
        bool feeds = false;
        for (gimple *user : slice)
            feeds |= is_temporary(result) && statement_names(user, result);
        if (feeds)
            slice.safe_push(gsi_stmt(at));
    }
    slice.reverse();
}

static bool share_register(gimple *first, gimple *second) {
    auto_vec<mention> ours, theirs;
    collect_mentions(first, &ours);
    collect_mentions(second, &theirs);
    for (const mention &one : ours)
        for (const mention &other : theirs)
            if (one.variable == other.variable && is_gimple_reg(one.variable) &&
                (one.kind != MENTION_READ || other.kind != MENTION_READ))
                return true;
    return false;
}

/* Within one item, nothing checks at run time that two pointers from outside differ. */
static bool may_be_alias(const effect &first, const effect &second) {
    auto is_exposed = [](const object *whole) {
        return whole->kind == OBJECT_POINTEE ||
               (whole->kind == OBJECT_VARIABLE && is_global_var(whole->decl) && may_be_aliased(whole->decl));
    };
    const object *one = whole_of(first.base), *other = whole_of(second.base);
    if (one == other)
        return first.base != second.base || ranges_overlap(first.bytes, second.bytes);
    if (first.is_on_file != second.is_on_file)
        return false;
    return may_be_one_block(one, other) ||
           (is_exposed(one) && is_exposed(other) && (one->kind == OBJECT_POINTEE || other->kind == OBJECT_POINTEE) &&
            !(first.print && second.print));
}

static bool must_keep_order(unsigned moved, unsigned passed, bool passes_stage) {
    const unsigned acts = EFFECT_EXTERNAL | EFFECT_CHANGES_FILES, leaves = EFFECT_SEEN_TO_LEAVE | EFFECT_UNWINDS;
    return (moved & (EFFECT_PRINTS | EFFECT_CHANGES_FILES | leaves) &&
            passed & (acts | EFFECT_PRINTS | EFFECT_UNSEEN | leaves)) ||
           (moved & acts && passed & EFFECT_CHANGES_FILES) ||
           (moved & EFFECT_UNSEEN && passed & EFFECT_UNSEEN && !passes_stage) ||
           (moved & EFFECT_SETS_ERRNO && passed & EFFECT_READS_ERRNO) ||
           (moved & EFFECT_READS_ERRNO && passed & EFFECT_SETS_ERRNO);
}

bool mover::commutes_with(gimple *other) const {
    if (slice.contains(other) || is_marker(other) || is_gimple_debug(other))
        return true;
    if (gimple_clobber_p(other)) {
        for (gimple *own : slice)
            if (statement_names(own, gimple_assign_lhs(other)))
                return false;
        return true;
    }
    const effects &theirs = effects_of(plan->analysis, other);
    const block_facts *there = facts_of(plan, gimple_bb(other));
    for (gimple *own : slice) {
        const effects &ours = effects_of(plan->analysis, own);
        if (share_register(own, other) || gimple_has_volatile_ops(own) ||
            must_keep_order(ours.flags, theirs.flags, there && there->function))
            return false;
        for (const effect &one : ours.accesses) {
            if (is_write(one) && theirs.flags & EFFECT_SEEN_TO_LEAVE && variable_used(one) &&
                is_global_var(variable_used(one)))
                return false;
            for (const effect &another : theirs.accesses)
                if ((is_write(one) || is_write(another)) && may_be_alias(one, another))
                    return false;
        }
    }
    return true;
}

/* What the item declares in memory is gone when the next one starts. */
bool mover::has_operands_from_source() const {
    hash_set<tree> computed;
    for (gimple *own : slice) {
        auto_vec<mention> names;
        collect_mentions(own, &names);
        for (const mention &named : names) {
            if (!is_gimple_reg(named.variable) && plan->mark->locals->contains(named.variable))
                return false;
            if (named.kind != MENTION_READ)
                computed.add(named.variable);
            if (named.kind != MENTION_READ || computed.contains(named.variable))
                continue;
            if (is_temporary(named.variable))
                return false;
            for (basic_block block : plan->blocks->blocks)
                for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                    if (gimple_get_lhs(gsi_stmt(at)) == named.variable && !slice.contains(gsi_stmt(at)) &&
                        is_in_later_part(plan, facts_of(plan, block)) &&
                        !plan->shape->moved.contains(gimple_location(gsi_stmt(at))) &&
                        plan->mark->locals->contains(named.variable))
                        return false;
        }
    }
    return true;
}

void mover::place_before(gimple_stmt_iterator *place) {
    for (gimple *own : slice) {
        gimple_stmt_iterator from = gsi_for_stmt(own);
        gsi_remove(&from, false);
        if (gsi_end_p(*place)) {
            gimple_stmt_iterator last = gsi_last_bb(gsi_bb(*place));
            gsi_insert_after(&last, own, GSI_NEW_STMT);
        } else
            gsi_insert_before(place, own, GSI_SAME_STMT);
    }
}

void mover::place_in_source(gimple_stmt_iterator *place) {
    plan->shape->moved.safe_push(gimple_location(slice.last()));
    place_before(place);
}

static bool is_unforeseen_exit(stream_plan *plan, edge step) {
    return step->flags & EDGE_EH && !facts_of(plan, step->dest)->continues && !is_foreseen(plan, step);
}

bool mover::move_down() {
    if (!plan->next || !has_operands_from_source())
        return false;
    bool commutes = true;
    for (gimple_stmt_iterator at = gsi_for_stmt(slice[0]); !gsi_end_p(at); gsi_next(&at))
        commutes &= commutes_with(gsi_stmt(at));
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(home); commutes && !pending.is_empty();)
        for (edge step : successors(pending.pop())) {
            if (step->dest == plan->next || is_unforeseen_exit(plan, step) ||
                !bitmap_set_bit(visited, step->dest->index))
                continue;
            if (!region_has(plan->blocks, step->dest) || !facts_of(plan, step->dest)->continues)
                return false;
            for_each_statement(step->dest, [&](gimple *other) { commutes &= commutes_with(other); });
            pending.safe_push(step->dest);
        }
    basic_block decided = commutes ? earliest_certain(plan, home) : NULL;
    if (!decided || !facts_of(plan, decided))
        return false;
    basic_block target;
    if (marker_in(decided, plan->mark, MARKER_BODY) && !find_clause(plan->mark, CLAUSE_COLLAPSE)) {
        target = split_edge(single_succ_edge(plan->next));
    } else {
        for (edge step : predecessors(decided))
            if (facts_of(plan, step->src) && facts_of(plan, step->src)->segment != SOURCE)
                return false;
        tree flag = new_item_flag(plan, "the way to the next item", &target);
        assign_at_start(decided, flag, 1);
        basic_block rest = single_succ(target), test = target;
        remove_edge(single_succ_edge(test));
        target = new_block();
        emit_branch(test, flag, target, rest);
        emit_goto(target, rest);
        free_dominance_info(CDI_DOMINATORS);
    }
    gimple_stmt_iterator place = gsi_start_bb(target);
    place_in_source(&place);
    for (gimple *own : slice) {
        auto_vec<mention> names;
        collect_mentions(own, &names);
        for (const mention &named : names)
            plan->mark->locals->remove(named.variable);
    }
    return true;
}

bool mover::move_up() {
    calculate_dominance_info(CDI_DOMINATORS);
    basic_block target = home;
    do
        target = get_immediate_dominator(CDI_DOMINATORS, target);
    while (target != plan->begin && (!facts_of(plan, target) || facts_of(plan, target)->segment != SOURCE ||
                                     marker_in(target) || is_in_inner_loop(plan, target)));
    if (target == plan->begin || target == plan->next)
        return false;
    gimple_stmt_iterator place = gsi_last_bb(target);
    bool commutes = true;
    if (!gsi_end_p(place) && stmt_ends_bb_p(gsi_stmt(place)))
        commutes = commutes_with(gsi_stmt(place));
    else if (!gsi_end_p(place))
        gsi_next(&place);
    for (gimple_stmt_iterator at = gsi_start_bb(home); gsi_stmt(at) != slice.last(); gsi_next(&at))
        commutes &= commutes_with(gsi_stmt(at));
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(target); commutes && !pending.is_empty();) {
        basic_block block = pending.pop();
        if (EDGE_COUNT(block->succs) == 0)
            return false;
        for (edge step : successors(block)) {
            if (step->dest == home || is_unforeseen_exit(plan, step) || !bitmap_set_bit(visited, step->dest->index))
                continue;
            if (step->dest == plan->next || marker_in(step->dest, plan->mark, MARKER_END) ||
                step->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
                return false;
            for_each_statement(step->dest, [&](gimple *other) { commutes &= commutes_with(other); });
            pending.safe_push(step->dest);
        }
    }
    if (commutes)
        place_in_source(&place);
    return commutes;
}

/* Code in another file may write what is public, or what has its address taken. */
static bool may_change_unseen(const effects &made) {
    for (const effect &read : made.accesses) {
        tree variable = variable_used(read);
        if (!variable || TREE_PUBLIC(variable) || TREE_ADDRESSABLE(variable))
            return true;
    }
    return false;
}

/* Goes down a straight way, to just behind the last of `work` that it can pass. */
bool mover::move_past(hash_set<gimple *> *work) {
    bool commutes = true, fears_unseen = false;
    for (gimple *own : slice)
        fears_unseen |= may_change_unseen(effects_of(plan->analysis, own));
    basic_block target = NULL;
    for (gimple_stmt_iterator at = gsi_for_stmt(slice[0]); commutes;) {
        bool has_work = false;
        basic_block block = gsi_bb(at);
        for (; !gsi_end_p(at) && commutes; gsi_next(&at)) {
            commutes = !is_marker(gsi_stmt(at)) && commutes_with(gsi_stmt(at)) &&
                       !(fears_unseen && effects_of(plan->analysis, gsi_stmt(at)).flags & EFFECT_UNSEEN);
            has_work |= work->contains(gsi_stmt(at));
        }
        commutes &= single_succ_p(block);
        target = commutes && has_work ? block : target;
        if (!commutes || !single_pred_p(single_succ(block)))
            break;
        at = gsi_start_bb(single_succ(block));
    }
    if (!target)
        return false;
    gimple_stmt_iterator place = gsi_start_bb(split_edge(single_succ_edge(target)));
    place_before(&place);
    return true;
}

bool delay_operands(stream_plan *plan, const vec<gimple *> &operands, hash_set<gimple *> *work) {
    hash_set<gimple *> moved;
    for (unsigned i = operands.length(); i--;) {
        if (moved.contains(operands[i]))
            continue;
        mover operand(plan, operands[i]);
        if (operand.move_past(work))
            for (gimple *own : operand.slice)
                moved.add(own);
    }
    return !moved.is_empty();
}

static bool may_move(stream_plan *plan, gimple *statement) {
    const block_facts *facts = facts_of(plan, gimple_bb(statement));
    return facts && is_in_later_part(plan, facts) && !facts->function && !stmt_ends_bb_p(statement) &&
           !is_in_inner_loop(plan, facts->block);
}

bool move_into_source(stream_plan *plan, const vec<gimple *> &statements) {
    input_location = plan->mark->location;
    unsigned before = plan->shape->moved.length();
    for (unsigned i = statements.length(); i--;)
        if (may_move(plan, statements[i]))
            mover(plan, statements[i]).move_down();
    if (plan->shape->moved.length() > before)
        return true;
    for (gimple *statement : statements)
        if (may_move(plan, statement))
            mover(plan, statement).move_up();
    return plan->shape->moved.length() > before;
}
