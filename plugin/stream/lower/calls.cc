/* Has libspar compare, claim and save what a stream's calls into other files touch. */
#include "gcc-compat.h"

#include "effects/summaries/footprints.h"
#include "emit/code.h"
#include "emit/footprints.h"
#include "stream/lower/addresses.h"
#include "stream/lower/words.h"
#include "emit/interposers.h"
#include "effects/calls.h"

namespace {

/* Each variable becomes a parameter, after the item's number. */
class site_writer : public footprint_writer {
  public:
    /* Before the loop, the item's own variables have no address. */
    site_writer(const stream_plan *plan, bool is_before_loop) : plan(plan), is_before_loop(is_before_loop) {
        names_arguments = true;
        add_shared_clauses(plan->mark);
    }

    auto_vec<tree> leaves;

  protected:
    int leaf(tree node) override {
        if (is_item_counter(node))
            return add_parameter(0, ssizetype);
        tree variable = TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
        if (variable != node && !has_address(plan, variable, is_before_loop))
            return is_before_loop && is_host_variable(variable) ? add_value(FOOT_VARYING, ptr_type_node)
                                                                : value_of(null_pointer_node);
        unsigned index = 0;
        while (index < leaves.length() && !operand_equal_p(leaves[index], node, 0))
            index++;
        if (index == leaves.length())
            leaves.safe_push(node);
        return add_parameter(index + 1, TREE_TYPE(node));
    }

  private:
    const stream_plan *plan;
    bool is_before_loop;
};

} // namespace

static tree emit_values(gimple_seq *code, const vec<tree> &leaves) {
    tree words = new_words(leaves.length() + 1);
    for (unsigned i = 0; i < leaves.length(); i++)
        store_word(code, words, i + 1, harmless(leaves[i]));
    return address_of(words);
}

static void set_parts(site_writer *writer, const stream_plan *plan, unsigned segment) {
    const unsigned LAST = 30; /* it stands for all the later ones */
    writer->part = MIN(segment, LAST);
    writer->overlapping_parts = 0;
    for (unsigned later = SOURCE; later <= sink_segment(plan); later++)
        writer->overlapping_parts |= !is_in_order(plan, segment, later) << MIN(later, LAST);
}

static unsigned flags_of(const unseen_call &call) {
    return call.stretch ? call.stretch->call_flags() : call.is_seen ? FOOT_IS_SEEN : 0;
}

static bool is_given_shared_memory(const unseen_call &call) {
    for (unsigned i = 0; !call.is_seen && i < call.flags.length(); i++)
        if (POINTER_TYPE_P(TREE_TYPE(TREE_VEC_ELT(call.made.arguments, i))) && !(call.flags[i] & FOOT_LEADS_TO_OWN) &&
            !TYPE_READONLY(TREE_TYPE(declared_type(as_a<gcall *>(call.made.origin), call.made.unseen_callee, i))))
            return true;
    return call.is_seen;
}

/* A block that the item has allocated and filled by the time of its claims is not private memory of the call. */
static footprint as_before_loop(const unseen_call &call) {
    footprint made = call.by_item;
    made.arguments = copy_node(made.arguments);
    for (int i = 0; call.claim.place && i < TREE_VEC_LENGTH(made.arguments); i++) {
        tree &argument = TREE_VEC_ELT(made.arguments, i);
        if (CONSTANT_CLASS_P(base_of(argument)) &&
            !CONSTANT_CLASS_P(base_of(TREE_VEC_ELT(call.claim.made.arguments, i))))
            argument = build1(SAVE_EXPR, TREE_TYPE(argument), integer_zero_node);
    }
    return made;
}

static tree site_of_stream(const stream_plan *plan) {
    address_plan *checks = plan->addresses;
    if (checks->site)
        return unshare_expr(checks->site);
    site_writer writer(plan, true);
    for (const unseen_call *call : checks->calls) {
        set_parts(&writer, plan, call->where->segment);
        writer.add(as_before_loop(*call), call->flags.address(),
                   flags_of(*call) | (call->needs_claim && !call->claim.place ? FOOT_IS_UNCLAIMED : 0));
    }
    for (const shared_access *access : checks->accesses) {
        set_parts(&writer, plan, access->where->segment);
        writer.add(access->settled);
        if (access->is_claimed)
            writer.add_member(access->made);
        if (access->is_claimed && access->is_in_shared_row)
            writer.add_member(ROW_TYPE, 0, FARTHEST_BYTE, access->made.writes);
    }
    checks->site_values.safe_splice(writer.leaves);
    return checks->site = pointer_to_footprints(writer.finish_site());
}

void emit_call_comparisons(gimple_seq *code, const stream_plan *plan, tree context) {
    if (plan->addresses->calls.is_empty())
        return;
    tree site = site_of_stream(plan);
    tree values = emit_values(code, plan->addresses->site_values);
    append(code, build_call_to(runtime_function(RUNTIME_STREAM_COMPARE_CALLS), {address_of(context), site, values}));
}

void insert_call_claims(const stream_plan *plan) {
    for (const unseen_call *call : plan->addresses->calls) {
        if (!call->claim.place)
            continue;
        site_writer writer(plan, false);
        set_parts(&writer, plan, call->where->segment);
        writer.written_arguments = call->by_item.arguments;
        writer.add(call->claim.made, call->claim.flags.address(), flags_of(*call));
        gimple_seq code = NULL;
        tree values = emit_values(&code, writer.leaves);
        unsigned segment = call->where->segment;
        tree flags = size_int(segment == plan->addresses->claiming_segment ? unsigned(SPAR_CLAIM_AT_ONCE)
                                                                           : serial_claim_flags(plan, segment));
        uint64_t key = writer.finish_site();
        tree footprints = pointer_to_footprints(key, site_of_stream(plan));
        append(&code, build_call_to(runtime_function(RUNTIME_ITEM_CLAIM_CALL), {footprints, values, flags}));
        if (is_given_shared_memory(*call)) {
            need_interposer(RUNTIME_NEEDS_HEAP);
            run_at_start(build_call_to(runtime_function(RUNTIME_STREAM_PREPARE_CLAIMS), {unshare_expr(footprints)}));
        }
        insert_quietly(call->claim.place, code);
    }
}

void insert_call_undoing(const stream_plan *plan, const unseen_call &call, tree attachments) {
    site_writer writer(plan, false);
    writer.add(call.undo.made, call.undo.flags.address(), call.undo_flags);
    for (tree destructor : call.destructors)
        writer.add_destructor(destructor);
    if (call.undo_flags & FOOT_MIXES_OWN) {
        need_interposer(RUNTIME_NEEDS_HEAP);
        need_interposer(RUNTIME_WATCH_OWN_BLOCKS);
    }
    gimple_seq code = NULL;
    tree values = emit_values(&code, writer.leaves);
    tree footprints = pointer_to_footprints(writer.finish_site(BODY_IS_UNDONE));
    append(&code, build_call_to(runtime_function(RUNTIME_ITEM_REMEMBER_CALL),
                                {unshare_expr(attachments), footprints, values}));
    insert_quietly(call.statement, code);
}
