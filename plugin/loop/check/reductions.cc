/* A copy of a `reduce` variable holds only part of the result.  This follows that part through the iteration, and refuses
   a loop that lets it out, or that changes it in a way which the clause's operator would not merge.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/reductions.h"
#include "loop/check/check.h"
#include "options.h"
#include "syntax/offers.h"

namespace {

enum share {
    WHOLE = 1,   /* the copy's value, perhaps combined with others by the operator */
    CHANGED = 2, /* arithmetic has been done to it that an idempotent operator does not undo */
    CHOSEN = 4   /* it only decided what this value is */
};

struct follower {
    const loop_plan *loop;
    const kernel_storage &storage;
    tree root;
    hash_map<gimple *, tree> written; /* the root that a statement writes through */
    hash_map<tree, unsigned> seen;
    auto_vec<std::pair<tree, share>> pending;
    bool failed = false;

    follower(const loop_plan *loop, const kernel_storage &storage)
        : loop(loop), storage(storage), root(loop->kernel.arguments[storage.argument].parameter) {}

    void add(tree value, share kind);
    void report_escape(gimple *statement);
    void report_operator(gimple *statement);
    void follow_branch(gimple *branch);
    void follow_store(gimple *statement, tree value, share kind);
    void follow(gimple *statement, tree value, share kind);
};

void follower::add(tree value, share kind) {
    if (!value || TREE_CODE(value) != SSA_NAME || virtual_operand_p(value))
        return;
    unsigned &kinds = seen.get_or_insert(value);
    if (!(kinds & kind))
        pending.safe_push({value, kind});
    kinds |= kind;
}

void follower::report_escape(gimple *statement) {
    if (!failed)
        error_at(
            loop->location_of(statement),
            "inside the loop %qD holds only a part of its %<reduce%>, and what is stored depends on it; use it after "
            "the loop, or reduce a struct with a function that merges two",
            root);
    failed = true;
}

void follower::report_operator(gimple *statement) {
    if (!failed)
        error_at(loop->location_of(statement),
                 "%<reduce(%s: %D)%> cannot merge what this does with %qD; change the operator, or, if none fits, "
                 "compute it in a loop without a mark",
                 operator_name(storage.operation), root, root);
    failed = true;
}

bool leads_to_failure(basic_block block) {
    for (edge out : successors(block))
        if (EDGE_COUNT(out->dest->succs) == 0)
            return true;
    return false;
}

/* The end of a branch may also be that of one around it, which alone chooses some of its values.  */
bool differs_by_way(gphi *join, hash_set<basic_block> *ways) {
    tree first = NULL_TREE;
    for (unsigned i = 0; i < gimple_phi_num_args(join); i++) {
        if (!ways->contains(gimple_phi_arg_edge(join, i)->src))
            continue;
        if (first && !operand_equal_p(first, gimple_phi_arg_def(join, i), 0))
            return true;
        first = gimple_phi_arg_def(join, i);
    }
    return false;
}

void follower::follow_branch(gimple *branch) {
    basic_block from = gimple_bb(branch), join = get_immediate_dominator(CDI_POST_DOMINATORS, from);
    if (leads_to_failure(from))
        return;
    auto_vec<basic_block> blocks;
    hash_set<basic_block> reached;
    for (edge out : successors(from))
        blocks.safe_push(out->dest);
    while (!blocks.is_empty()) {
        basic_block block = blocks.pop();
        if (block->index == EXIT_BLOCK || block == join || reached.add(block))
            continue;
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            add(gimple_phi_result(at.phi()), CHOSEN);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            follow_store(gsi_stmt(at), NULL_TREE, CHOSEN);
        for (edge out : successors(block))
            blocks.safe_push(out->dest);
    }
    if (!join || join->index == EXIT_BLOCK)
        return;
    reached.add(from);
    for (gphi_iterator at = gsi_start_phis(join); !gsi_end_p(at); gsi_next(&at))
        if (differs_by_way(at.phi(), &reached))
            add(gimple_phi_result(at.phi()), CHOSEN);
}

void follower::follow_store(gimple *statement, tree value, share kind) {
    tree *target = written.get(statement);
    if (!target)
        return;
    bool is_stored = is_gimple_assign(statement) && gimple_assign_rhs1(statement) == value;
    if (*target != root)
        report_escape(statement);
    else if (is_idempotent(storage.operation) ? kind == CHANGED : kind != WHOLE || !is_stored)
        report_operator(statement);
}

/* GCC writes some products as sums and shifts.  */
bool agrees_with(tree_code operation, const gimple *assignment, tree value) {
    tree_code code = gimple_assign_rhs_code(assignment);
    bool is_first = gimple_assign_rhs1(assignment) == value;
    if (code == REALPART_EXPR || code == IMAGPART_EXPR || code == COMPLEX_EXPR)
        return true;
    if (gimple_assign_single_p(assignment))
        return is_first;
    if (code == operation || CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == PAREN_EXPR)
        return true;
    if (code == COND_EXPR)
        return gimple_assign_rhs2(assignment) == value || gimple_assign_rhs3(assignment) == value;
    if (operation == PLUS_EXPR)
        return code == MINUS_EXPR && is_first;
    if (operation == BIT_XOR_EXPR)
        return code == BIT_NOT_EXPR || ((code == NE_EXPR || code == EQ_EXPR) && INTEGRAL_TYPE_P(TREE_TYPE(value)));
    return is_first && (code == RDIV_EXPR || code == LSHIFT_EXPR || code == NEGATE_EXPR ||
                        (code == PLUS_EXPR && gimple_assign_rhs2(assignment) == value));
}

bool is_arithmetic(tree_code code) {
    return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR;
}

void follower::follow(gimple *statement, tree value, share kind) {
    follow_store(statement, value, kind);
    if (is_a<gcond *>(statement) || is_a<gswitch *>(statement))
        return follow_branch(statement);
    if (gphi *phi = dyn_cast<gphi *>(statement))
        return add(gimple_phi_result(phi), kind);
    /* A complex product mixes the parts, so no one step shows whether it agrees.  */
    bool can_judge = TREE_CODE(storage.scalar) == COMPLEX_TYPE ? storage.operation == PLUS_EXPR
                                                               : TREE_CODE(TREE_TYPE(value)) != COMPLEX_TYPE;
    if (is_gimple_assign(statement) && kind != CHOSEN && can_judge) {
        tree_code code = gimple_assign_rhs_code(statement);
        if (!is_idempotent(storage.operation))
            kind = agrees_with(storage.operation, statement, value) || TREE_CODE(storage.scalar) == BOOLEAN_TYPE
                       ? kind
                       : CHANGED;
        else if (TREE_CODE_CLASS(code) == tcc_comparison || gimple_assign_load_p(statement))
            kind = CHOSEN;
        else if (is_arithmetic(code))
            kind = CHANGED;
    }
    add(gimple_get_lhs(statement), kind);
}

/* Goes back from what is stored in a complex sum.  Each part must be its own old value, taken once, plus other terms.  */
struct part_tracer {
    follower &state;
    unsigned part;             /* 0 for the real one */
    hash_set<gimple *> &loads; /* of the reduced variable */
    hash_set<tree> seen[2];

    part_tracer(follower &state, unsigned part, hash_set<gimple *> &loads) : state(state), part(part), loads(loads) {}
    bool is_term(tree value, unsigned side);
    bool is_call_sum(gcall *call);
    bool is_sum(tree value, unsigned side);
};

/* The part that starts where the reference does.  */
unsigned part_at(tree reference, tree complex_type) {
    poly_int64 size, bits;
    tree variable;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    tree base =
        get_inner_reference(reference, &size, &bits, &variable, &mode, &is_unsigned, &is_reversed, &is_volatile);
    HOST_WIDE_INT bytes = bits.to_constant() / BITS_PER_UNIT;
    if (TREE_CODE(base) == MEM_REF)
        bytes += int_cst_value(TREE_OPERAND(base, 1));
    return bytes % int_size_in_bytes(complex_type) != 0;
}

/* Whether it owes nothing to the reduced variable.  SIDE picks a part of a complex value, and is 0 for any other.  */
bool part_tracer::is_term(tree value, unsigned side) {
    if (!state.seen.get(value))
        return true;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    return is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == COMPLEX_EXPR &&
           is_term(gimple_op(definition, 1 + side), 0);
}

/* What a function of another file does is not known.  */
bool part_tracer::is_call_sum(gcall *call) {
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return true;
    switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
        CASE_FLT_FN(BUILT_IN_FMA)
            : return is_term(gimple_call_arg(call, 0), 0) && is_term(gimple_call_arg(call, 1), 0) &&
              is_sum(gimple_call_arg(call, 2), 0);
    default:
        return false;
    }
}

bool part_tracer::is_sum(tree value, unsigned side) {
    if (is_term(value, side))
        return false;
    if (seen[side].add(value))
        return true;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (gphi *phi = dyn_cast<gphi *>(definition)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            if (!is_sum(gimple_phi_arg_def(phi, i), side))
                return false;
        return true;
    }
    if (!is_gimple_assign(definition))
        return is_gimple_call(definition) && is_call_sum(as_a<gcall *>(definition));
    tree first = gimple_assign_rhs1(definition), second = gimple_assign_rhs2(definition);
    if (loads.contains(definition))
        return part_at(first, state.storage.scalar) + side == part;
    switch (gimple_assign_rhs_code(definition)) {
    case REALPART_EXPR:
        return is_sum(TREE_OPERAND(first, 0), 0);
    case IMAGPART_EXPR:
        return is_sum(TREE_OPERAND(first, 0), 1);
    case COMPLEX_EXPR:
        return is_sum(side ? second : first, 0);
    case PLUS_EXPR:
        return is_term(first, side) ? is_sum(second, side) : is_term(second, side) && is_sum(first, side);
    case MINUS_EXPR:
        return is_term(second, side) && is_sum(first, side);
    case COND_EXPR:
        return is_sum(second, side) && is_sum(gimple_assign_rhs3(definition), side);
    CASE_CONVERT:
    case PAREN_EXPR:
    case SSA_NAME:
        return is_sum(first, side);
    default:
        return false;
    }
}

void check_complex_sum(follower &state, const vec<memory_access> &accesses) {
    hash_set<gimple *> loads;
    for (const memory_access &access : accesses)
        if (access.reads && access.root == state.root && access.reference)
            loads.add(access.statement);
    for (const memory_access &store : accesses) {
        if (!store.writes || store.root != state.root || !gimple_assign_single_p(store.statement) ||
            gimple_clobber_p(store.statement) || loads.contains(store.statement))
            continue;
        tree value = gimple_assign_rhs1(store.statement);
        unsigned first = part_at(gimple_assign_lhs(store.statement), state.storage.scalar);
        unsigned sides = TREE_CODE(TREE_TYPE(value)) == COMPLEX_TYPE ? 2 : 1;
        for (unsigned side = 0; side < sides; side++)
            if (!part_tracer(state, first + side, loads).is_sum(value, side))
                state.report_operator(store.statement);
    }
}

bool check_reduction(loop_plan *loop, const kernel_storage &storage, const vec<memory_access> &accesses) {
    follower state(loop, storage);
    for (const memory_access &access : accesses) {
        if (access.writes && (!access.root || loop->argument_for(access.root).source != SPAR_FROM_FAILURES))
            state.written.put(access.statement, access.root);
        if (access.reads && access.root == state.root && access.reference)
            state.add(gimple_get_lhs(access.statement), WHOLE);
    }
    /* A struct, such as a std::complex, goes from one place to another in one statement.  */
    for (const memory_access &access : accesses) {
        tree *target = access.reads && access.root == state.root ? state.written.get(access.statement) : NULL;
        if (target && *target != state.root && access.reference)
            state.report_escape(access.statement);
    }
    while (!state.pending.is_empty() && !state.failed) {
        std::pair<tree, share> next = state.pending.pop();
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST (use, uses, next.first)
            state.follow(USE_STMT(use), next.first, next.second);
    }
    if (TREE_CODE(storage.scalar) == COMPLEX_TYPE && storage.operation == PLUS_EXPR)
        check_complex_sum(state, accesses);
    return !state.failed;
}

} // namespace

bool check_reductions(loop_plan *loop, const vec<memory_access> &accesses) {
    for (const kernel_storage &storage : loop->kernel.storage) {
        if (storage.copy < 0 || storage.operation == CALL_EXPR)
            continue;
        /* The kernel writer refuses it, with better advice.  */
        bool is_complex_product = TREE_CODE(storage.scalar) == COMPLEX_TYPE && storage.operation == MULT_EXPR;
        if (!(options.gpu && is_complex_product) && !check_reduction(loop, storage, accesses))
            return false;
    }
    return true;
}
