/* What is done to a runner before its nest is read.  */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "loop/plan/plan.h"
#include "schedule/nest/nest.h"

static const unsigned MOST_SPLIT_MEMBERS = 32, MOST_CASES = 32;

namespace {

struct scalar_member {
    tree type;
    HOST_WIDE_INT offset;
};

} // namespace

static bool list_members(tree type, HOST_WIDE_INT offset, vec<scalar_member> *members) {
    if (is_plain_scalar(type)) {
        members->safe_push({.type = type, .offset = offset});
        return members->length() <= MOST_SPLIT_MEMBERS;
    }
    HOST_WIDE_INT size = int_size_in_bytes(type);
    if (size <= 0 || (TREE_CODE(type) != ARRAY_TYPE && TREE_CODE(type) != RECORD_TYPE) ||
        TYPE_REVERSE_STORAGE_ORDER(type))
        return false;
    bool fits = true;
    if (TREE_CODE(type) == ARRAY_TYPE)
        for (HOST_WIDE_INT at = 0; at < size && fits; at += int_size_in_bytes(TREE_TYPE(type)))
            fits = list_members(TREE_TYPE(type), offset + at, members);
    else
        for (tree field : fields_of(type))
            fits = fits && !DECL_BIT_FIELD_TYPE(field) &&
                   list_members(TREE_TYPE(field), offset + int_byte_position(field), members);
    return fits;
}

static tree member_at(gimple *statement, tree whole, const scalar_member &member) {
    tree alias_type = reference_alias_ptr_type(whole);
    tree type =
        build_aligned_type(TYPE_MAIN_VARIANT(member.type), MIN(get_object_alignment(whole), TYPE_ALIGN(member.type)));
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(whole, &offset);
    tree address = base && DECL_P(base) ? build_fold_addr_expr(base)
                                        : value_before(statement, build_fold_addr_expr(unshare_expr(whole)));
    HOST_WIDE_INT start = base && DECL_P(base) ? offset.to_constant() : 0;
    if (!DECL_P(get_base_address(whole)) || !base)
        mark_addressable(whole);
    return build2(MEM_REF, type, address, build_int_cst(alias_type, start + member.offset));
}

/* A zero-filled or folded copy may be of a struct's padding too, so only whole assignments without any are split.  */
static void split_move(gassign *move) {
    tree target = gimple_assign_lhs(move), source = gimple_assign_rhs1(move);
    auto_vec<scalar_member, 8> members;
    if (!list_members(TREE_TYPE(target), 0, &members) || TREE_CODE(source) == STRING_CST)
        return;
    HOST_WIDE_INT bytes = 0;
    for (const scalar_member &member : members)
        bytes += int_size_in_bytes(member.type);
    if (bytes != int_size_in_bytes(TREE_TYPE(target)) && TREE_CODE(target) == MEM_REF &&
        TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(target, 1))))
        return;
    auto_vec<tree, 8> values;
    for (const scalar_member &member : members) {
        tree type = TYPE_MAIN_VARIANT(member.type);
        values.safe_push(TREE_CODE(source) == CONSTRUCTOR ? build_zero_cst(type) : make_ssa_name(type));
        if (TREE_CODE(source) != CONSTRUCTOR)
            insert_before(move, gimple_build_assign(values.last(), member_at(move, source, member)));
    }
    for (unsigned i = 0; i < members.length(); i++)
        insert_before(move, gimple_build_assign(member_at(move, target, members[i]), values[i]));
    remove_statement(move);
}

static void split_aggregate_moves() {
    for (gimple *statement : statements_of(cfun))
        if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement) && !gimple_has_volatile_ops(statement) &&
            AGGREGATE_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))
            split_move(as_a<gassign *>(statement));
    repair_ssa();
}

static void add_edge_like(basic_block from, edge model, int flags) {
    edge added = make_edge(from, model->dest, flags);
    added->probability = profile_probability::even();
    for (gphi_iterator at = gsi_start_phis(model->dest); !gsi_end_p(at); gsi_next(&at))
        add_phi_arg(at.phi(), PHI_ARG_DEF_FROM_EDGE(at.phi(), model), added, UNKNOWN_LOCATION);
}

/* Puts a test before the switch for each case, and leaves it only the default.  */
static void lower_switch(gswitch *choice) {
    tree index = gimple_switch_index(choice), type = unsigned_type_for(TREE_TYPE(index));
    for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
        tree label = gimple_switch_label(choice, i), low = fold_convert(type, CASE_LOW(label));
        tree width = CASE_HIGH(label) ? fold_build2(MINUS_EXPR, type, fold_convert(type, CASE_HIGH(label)), low)
                                      : build_zero_cst(type);
        tree offset = value_before(choice, fold_build2(MINUS_EXPR, type, fold_convert(type, index), low));
        basic_block taken = insert_if(choice, LE_EXPR, offset, width);
        remove_edge(single_succ_edge(taken));
        add_edge_like(taken, gimple_switch_edge(cfun, choice, i), EDGE_FALLTHRU);
    }
    basic_block block = gimple_bb(choice);
    edge kept = gimple_switch_default_edge(cfun, choice);
    remove_statement(choice);
    while (EDGE_COUNT(block->succs) > 1)
        remove_edge(EDGE_SUCC(block, EDGE_SUCC(block, 0) == kept));
    kept->flags |= EDGE_FALLTHRU;
    kept->probability = profile_probability::always();
}

static void lower_switches() {
    for (gimple *statement : statements_of(cfun)) {
        gswitch *choice = dyn_cast<gswitch *>(statement);
        if (!choice || gimple_switch_num_labels(choice) > MOST_CASES)
            continue;
        free_dominance_info(CDI_DOMINATORS);
        loops_state_set(LOOPS_NEED_FIXUP);
        lower_switch(choice);
    }
}

static bool may_be_written_in(class loop *loop, tree reference) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); flow_bb_inside_loop_p(loop, block) && !gsi_end_p(at);
             gsi_next(&at))
            if (gimple_vdef(gsi_stmt(at)) &&
                (!gimple_store_p(gsi_stmt(at)) || is_gimple_call(gsi_stmt(at)) ||
                 alias_sets_conflict_p(get_alias_set(reference), get_alias_set(gimple_get_lhs(gsi_stmt(at))))))
                return true;
    return false;
}

static bool stays_the_same(class loop *loop, gimple *statement) {
    if (!is_gimple_assign(statement) || gimple_vdef(statement) || gimple_has_volatile_ops(statement) ||
        divides_integers(statement))
        return false;
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, statement, iterator, SSA_OP_USE) {
        basic_block source = gimple_bb(SSA_NAME_DEF_STMT(operand));
        if (source && flow_bb_inside_loop_p(loop, source))
            return false;
    }
    return !gimple_vuse(statement) || !may_be_written_in(loop, gimple_assign_rhs1(statement));
}

static void hoist_bounds_in(class loop *first) {
    for (class loop *loop = first; loop; loop = loop->next) {
        hoist_bounds_in(loop->inner);
        for (gimple_stmt_iterator at = gsi_start_bb(loop->header); !gsi_end_p(at) && !is_gimple_call(gsi_stmt(at));) {
            if (stays_the_same(loop, gsi_stmt(at)))
                gsi_move_to_bb_end(&at, loop_preheader_edge(loop)->src);
            else
                gsi_next(&at);
        }
    }
}

/* The `start[i + 1]` of `k < start[i + 1]`, and its like.  */
static void hoist_bounds() {
    hoist_bounds_in(current_loops->tree_root->inner);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
}

void prepare_nest(bool is_for_lanes) {
    FILE *dump = dump_file;
    set_dump_file(NULL);
    lower_switches();
    repair_ssa();
    split_aggregate_moves();
    simplify_iteration();
    run_pass(make_pass_fre(g));
    run_pass(make_pass_dce(g));
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    hoist_bounds();
    if (is_for_lanes)
        separate_totals(current_loops->tree_root->inner);
    rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
    calculate_dominance_info(CDI_DOMINATORS);
    set_dump_file(dump);
}
