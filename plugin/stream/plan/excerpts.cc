/* Where an item has not yet got the addresses of a statement when it makes its claims, it claims what an excerpt of the
   way to that statement may touch; see effects/summaries/excerpts.h. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "effects/flows.h"
#include "effects/portable.h"
#include "stream/plan/addresses.h"
#include "stream/plan/formulas.h"
#include "stream/plan/hiding.h"
#include "summaries/footprints.h"

namespace {

class item_excerpt : public excerpt {
  public:
    item_excerpt(stream_plan *plan, gimple *place)
        : at_place(plan, place, plan->addresses->claiming_segment), plan(plan) {}

    local_reader at_place;

    bool is_given(tree variable, gimple *use) override {
        return at_place.given(variable, use);
    }
    bool is_filled_before(tree variable) override;
    void repeat_wrappings();

  protected:
    bool can_foresee(gassign *assignment) override {
        tree value = at_place.settled(at_place.assigned_by(assignment), assignment), base = base_of(value);
        return is_foreseeable(value) && !CONSTANT_CLASS_P(base) &&
               (TREE_CODE(base) != ADDR_EXPR || is_filled_before(TREE_OPERAND(base, 0)));
    }
    bool may_be_stale(tree load) override {
        return at_place.may_be_stale(load, start);
    }
    unsigned flags_of(const excerpt_input &input) override;

  private:
    stream_plan *plan;
    hash_set<tree> refilled; /* by the prelude */
};

} // namespace

static tree variable_at_argument(gimple *call, unsigned index) {
    tree argument = gimple_call_arg(call, index);
    tree variable = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : argument;
    return VAR_P(variable) && !is_gimple_reg(variable) && is_host_variable(variable) ? variable : NULL_TREE;
}

/* No walk can find a closure in a std::function, so the excerpt makes again those that the item has wrapped. */
void item_excerpt::repeat_wrappings() {
    auto_vec<gimple *> earlier;
    for (basic_block block : plan->blocks->blocks)
        if (facts_of(plan, block)->segment <= plan->addresses->claiming_segment && !blocks.contains(block))
            for_each_statement(block, [&](gimple *statement) { earlier.safe_push(statement); });
    for (gimple *call : earlier) {
        tree callee = is_gimple_call(call) && lang_GNU_CXX() ? gimple_call_fndecl(call) : NULL_TREE;
        if (!callee || !DECL_CXX_CONSTRUCTOR_P(callee) || std_class_of(class_of(callee)) != STD_WRAPPER ||
            gimple_call_num_args(call) != 2)
            continue;
        tree wrapper = variable_at_argument(call, 0), closure = variable_at_argument(call, 1);
        if (!wrapper || !closure || !is_per_item(plan, variable_object(closure)))
            continue;
        for (gimple *store : earlier)
            if (gimple_store_p(store) && !gimple_clobber_p(store) && get_base_address(gimple_get_lhs(store)) == closure)
                prelude.safe_push(store);
        prelude.safe_push(call);
        refilled.add(wrapper);
        refilled.add(closure);
    }
}

bool item_excerpt::is_filled_before(tree variable) {
    if (refilled.contains(variable) || !has_address(plan, variable, false) || clause_naming(plan->mark, variable))
        return false;
    if (!is_per_item(plan, variable_object(variable)))
        return true;
    for (const use &made : plan->uses)
        if (is_write(made) && made.where->segment <= plan->addresses->claiming_segment &&
            whole_of(made.base) == variable_object(variable))
            return true;
    return false;
}

unsigned item_excerpt::flags_of(const excerpt_input &input) {
    if (is_in_copy(plan, argument(&at_place, input)))
        return FOOT_ALL_OWN;
    addresses targets;
    plan->analysis->statement = start;
    if (!is_gimple_reg(input.variable))
        targets.safe_push(start_of(variable_object(input.variable)));
    else if (!input.definition)
        value_of(plan->analysis, input.variable, &targets);
    else if (const vec<address> *values = plan->analysis->values.get(input.definition))
        targets.safe_splice(*values);
    hash_set<object *> reached;
    for (const address &target : targets) {
        if (is_within(target.base, &plan->vouched_for))
            continue;
        if (!is_items_own(plan, target.base) || may_be_lent(plan, root_of(target.base)))
            return 0;
        add_reachable(plan->analysis, target.base, &reached);
    }
    tree type = TREE_TYPE(input.variable);
    if (!is_gimple_reg(input.variable) && owns_all(type))
        return FOOT_ALL_OWN;
    for (const use &made : plan->uses)
        if ((may_be_shared(plan, made) || may_get_lent_pointers(plan, made)) && is_within(made.base, &reached))
            return FOOT_IS_OWN;
    /* Only the summaries follow what a derived class keeps in a container. */
    bool may_hide_pointers = std_class_of(type) == STD_OWNER && !is_self_contained(type);
    return may_hide_pointers || has_shared_data(plan, reached) ? unsigned(FOOT_IS_OWN) : unsigned(FOOT_ALL_OWN);
}

static void list_blocks_after(stream_plan *plan, basic_block claiming, unsigned segment, vec<basic_block> *result) {
    hash_set<basic_block> reached;
    reached.add(claiming);
    for (basic_block block : plan->blocks->blocks) {
        bool is_reached = false;
        for (edge step : predecessors(block))
            is_reached |= reached.contains(step->src);
        if (is_reached && facts_of(plan, block)->segment <= segment && !reached.add(block))
            result->safe_push(block);
    }
}

static bool claim_excerpt(stream_plan *plan, unsigned segment) {
    address_plan *checks = plan->addresses;
    auto_vec<gimple *> hiding;
    find_hiding(plan, segment, &hiding);
    if (hiding.is_empty())
        return false;
    basic_block first = gimple_bb(hiding[0]);
    for (gimple *statement : hiding)
        first = nearest_common_dominator(CDI_DOMINATORS, first, gimple_bb(statement));
    gimple *place = claiming_place(plan, first, checks->claiming_segment);
    if (!place)
        return false;
    item_excerpt *stretch = new item_excerpt(plan, place);
    for (gimple *statement : hiding)
        stretch->hiding.add(statement);
    list_blocks_after(plan, gimple_bb(place), segment, &stretch->blocks);
    stretch->repeat_wrappings();
    stretch->read(&plan->analysis->flow, plan->mark);
    if (!stretch->leads_to_shared_memory()) {
        delete stretch;
        return false;
    }
    checks->excerpts.safe_push(stretch);
    for (unseen_call *replaced : checks->calls)
        if (replaced->where->segment == segment && has_hidden_arguments(plan, *replaced)) {
            replaced->needs_claim = false;
            replaced->claim.place = NULL;
        }

    unseen_call *call = new unseen_call;
    whole_reader before_loop(plan);
    call->made = stretch->call(&before_loop);
    call->by_item = settled_by_item(plan, call->made);
    call->statement = stretch->start;
    call->where = facts_of(plan, gimple_bb(hiding[0]));
    for (const excerpt_input &input : stretch->inputs)
        call->flags.safe_push(input.flags);
    call->stretch = stretch;
    call->is_seen = true;
    call->may_clash = true;
    call->needs_claim = true;
    call->claim.place = place;
    call->claim.made = stretch->call(&stretch->at_place);
    call->claim.flags.safe_splice(call->flags);
    checks->calls.safe_push(call);
    checks->last_claimed_segment = MAX(checks->last_claimed_segment, segment);
    return true;
}

bool claim_excerpts(stream_plan *plan) {
    bool has_any = false;
    for (unsigned segment = plan->addresses->claiming_segment + 1; segment <= sink_segment(plan); segment++)
        has_any |= claim_excerpt(plan, segment);
    return has_any;
}

/* Undoing */

/* Memory that may be the item's own must not be written again once it is freed. */
static bool may_be_freed(stream_plan *plan, const excerpt_input &input, const unseen_call &call) {
    hash_set<object *> reached;
    if (!input.definition && DECL_P(input.variable))
        collect_reachable(plan->analysis, input.variable, call.statement, &reached);
    else if (!input.definition)
        collect_targets(plan->analysis, input.variable, call.statement, &reached);
    for (const use &made : plan->uses) {
        bool may_free = made.kind == ACCESS_FREE ||
                        (made.callee && is_write(made) &&
                         (is_named_as_release(made.callee) || made.where->segment > call.where->segment));
        if (may_free && is_per_item(plan, root_of(made.base)) && is_within(made.base, &reached))
            return true;
    }
    return false;
}

static bool frees_shared_memory(stream_plan *plan) {
    for (const use &made : plan->uses)
        if (made.kind == ACCESS_FREE && made.where->part != epilogue_of(plan) && may_be_shared(plan, made))
            return true;
    return false;
}

static unseen_call *undo_before(stream_plan *plan, const unseen_call &call, gimple *statement, unsigned flags) {
    unseen_call *undone = new unseen_call;
    undone->undo_flags = flags;
    undone->statement = statement;
    undone->where = call.where;
    undone->stretch = call.stretch;
    undone->undo.place = statement;
    local_reader reader(plan, statement, call.where->segment);
    auto is_out_of_sight = [&](tree node) {
        const stream_variable *variable = DECL_P(node) || TREE_CODE(node) == SSA_NAME ? variable_of(plan, node) : NULL;
        return variable && !bitmap_bit_p(variable->parts, call.where->part);
    };
    undone->undo.made = with_expressions(call.stretch->call(&reader), [&](tree value) {
        return has_node(value, is_out_of_sight) ? unknown_value(TREE_TYPE(value)) : value;
    });
    for (const excerpt_input &input : call.stretch->inputs) {
        undone->undo.flags.safe_push(input.flags);
        if ((input.flags & FOOT_ALL_OWN) != FOOT_ALL_OWN && may_be_freed(plan, input, call))
            undone->undo_flags |= FOOT_MIXES_OWN;
    }
    for (unsigned i = 0; i < undone->undo.flags.length(); i++)
        if (is_unknown(TREE_VEC_ELT(undone->undo.made.arguments, i)))
            undone->undo_flags |= FOOT_SHOWS_REACHED; /* so a write through it waits for its turn */
    note_variables(plan, undone->undo);
    return undone;
}

void undo_excerpt(stream_plan *plan, const unseen_call &call, unsigned flags) {
    flags |= call.stretch->call_flags() | (frees_shared_memory(plan) ? FOOT_IS_UNTOLD : 0);
    for (basic_block block : call.stretch->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (!call.stretch->hiding.contains(statement) || !has_unknown_writes(plan, statement))
                return;
            plan->addresses->undone_excerpts.safe_push(undo_before(plan, call, statement, flags));
        });
}
