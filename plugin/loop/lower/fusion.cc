/* Finds runs of adjacent loops over one range, and gives each run one kernel, or one job on the pool.  That each iteration depends only on those
   of the same number is a guess here; the runtime checks it against the real addresses, and else runs them one by one.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/code.h"
#include "emit/records.h"
#include "emit/ssa.h"
#include "loop/lower/lower.h"
#include "loop/plan/backends.h"
#include "loop/plan/counted.h"
#include "loop/plan/registry.h"
#include "options.h"

/* OpenCL promises 1 KiB of arguments, and a pointer takes 24 bytes.  */
enum { MOST_LOOPS = 8, MOST_PASSED = 40 };

static bool can_fuse(const loop_plan *loop) {
    if (!(options.gpu ? loop->step != NULL : loop->has_ranges && loop->tuning.runner) ||
        is_distributed(loop->nest->mark) || loop->kernel.members || loop->is_mapped || loop->has_results ||
        !loop->updates.groups.is_empty() || !loop->rows.is_empty() || !loop->assertions.is_empty())
        return false;
    for (const kernel_storage &storage : loop->kernel.storage)
        if (storage.copy >= 0 && (!storage.is_in_context || storage.operation == CALL_EXPR))
            return false;
    for (const described_access &access : loop->accesses)
        if (access.flags & SPAR_ATOMIC)
            return false;
    return true;
}

static bool have_one_range(const loop_nest *a, const loop_nest *b) {
    for (unsigned d = 0; a->depth == b->depth && d < a->depth; d++) {
        const loop_level &x = a->levels[d], &y = b->levels[d];
        if (TREE_CODE(x.count) == INTEGER_CST && operand_equal_p(x.count, y.count, 0))
            continue;
        if (!x.written_first || !y.written_first || x.test != y.test || !tree_int_cst_equal(x.step, y.step))
            return false;
        for (auto pair :
             {std::make_pair(x.written_first, y.written_first), std::make_pair(x.written_bound, y.written_bound)})
            if (!operand_equal_p(without_conversions(pair.first, 0), without_conversions(pair.second, 0), 0))
                return false;
    }
    return a->depth == b->depth;
}

static tree context_of(const gimple *call) {
    return TREE_OPERAND(gimple_call_arg(call, 1), 0);
}

/* What an argument is, if the compiler can tell.  */
static tree value_of(gimple *call, const kernel_argument &argument) {
    if (argument.source == SPAR_FROM_ADDRESS)
        return argument.variable;
    return argument.source == SPAR_FROM_CONTEXT ? value_in_context(call, argument.field) : NULL_TREE;
}

namespace {

struct passed {
    const kernel_argument *argument;
    tree value;

    bool equals(const passed &other) const {
        return value && other.value && argument->passing == other.argument->passing &&
               operand_equal_p(value, other.value, 0) &&
               useless_type_conversion_p(TREE_TYPE(argument->parameter), TREE_TYPE(other.argument->parameter));
    }
};

struct chain {
    auto_vec<gimple *> calls;
    auto_vec<loop_plan *> loops;
    auto_vec<passed> arguments;
    auto_vec<int> first_equal;
    auto_vec<gimple *> results; /* loads of what the loops reduce, which must wait for the last */
    unsigned passed_count = 0;

    bool add(gimple *call);
    bool may_change(tree reference) const;
    bool may_run_first(gimple *statement, vec<gimple *> *loads) const;
    gimple *find_next(vec<gimple *> *loads) const;
    bool extend();
    void fuse();
};

bool may_conflict(const passed &a, const passed &b) {
    bool seem_equal = a.equals(b) || DECL_NAME(a.argument->parameter) == DECL_NAME(b.argument->parameter);
    return seem_equal && is_programs_memory(*a.argument) && (a.argument->writes || b.argument->writes) &&
           !(a.argument->is_own && b.argument->is_own);
}

bool chain::add(gimple *call) {
    loop_plan *loop = loop_run_by(call);
    if (!can_fuse(loop) || loops.length() == MOST_LOOPS ||
        (!loops.is_empty() && !have_one_range(loops[0]->nest, loop->nest)))
        return false;
    auto_vec<passed> added;
    auto_vec<int> firsts;
    unsigned count = passed_count;
    for (const kernel_argument &argument : loop->kernel.arguments) {
        passed next = {.argument = &argument, .value = value_of(call, argument)};
        int own = arguments.length() + added.length(), first = own;
        for (unsigned i = arguments.length(); i--;) {
            if (may_conflict(arguments[i], next))
                return false;
            if (arguments[i].equals(next))
                first = first_equal[i];
        }
        count += first == own && argument.passing != SPAR_PASS_NOTHING;
        added.safe_push(next);
        firsts.safe_push(first);
    }
    if (count > MOST_PASSED)
        return false;
    passed_count = count;
    arguments.safe_splice(added);
    first_equal.safe_splice(firsts);
    calls.safe_push(call);
    loops.safe_push(loop);
    return true;
}

bool chain::may_change(tree reference) const {
    tree base = get_base_address(reference);
    if (DECL_P(base) && !may_be_aliased(base))
        return false;
    for (const loop_plan *loop : loops)
        for (alias_set_type set : loop->written)
            if (alias_sets_conflict_p(set, get_alias_set(reference)))
                return true;
    return false;
}

/* Whether STATEMENT may as well come before the loops so far.  */
bool chain::may_run_first(gimple *statement, vec<gimple *> *loads) const {
    if (!is_gimple_assign(statement))
        return is_gimple_debug(statement) || is_a<gcond *>(statement) || is_a<glabel *>(statement) ||
               gimple_nop_p(statement);
    if (gimple_has_volatile_ops(statement))
        return false;
    if (gimple_store_p(statement))
        return !gimple_assign_load_p(statement) && is_loop_context(get_base_address(gimple_assign_lhs(statement)));
    if (!gimple_assign_load_p(statement))
        return true;
    if (!is_loop_context(get_base_address(gimple_assign_rhs1(statement))))
        return !may_change(gimple_assign_rhs1(statement));
    loads->safe_push(statement);
    return true;
}

/* The loop that every path from the last one leads to next, with nothing of consequence on the way.  */
gimple *chain::find_next(vec<gimple *> *loads) const {
    gimple *last = calls[calls.length() - 1], *next = NULL;
    auto_vec<gimple_stmt_iterator> ways;
    hash_set<basic_block> seen;
    gsi_next(ways.safe_push(gsi_for_stmt(last)));
    while (!ways.is_empty()) {
        gimple_stmt_iterator at = ways.pop();
        for (; !gsi_end_p(at) && !runs_marked_loop(gsi_stmt(at)); gsi_next(&at))
            if (!may_run_first(gsi_stmt(at), loads))
                return NULL;
        if (!gsi_end_p(at)) {
            if (next && next != gsi_stmt(at))
                return NULL;
            next = gsi_stmt(at);
            continue;
        }
        for (edge out : successors(gsi_bb(at))) {
            if (out->dest->index == EXIT_BLOCK || dominated_by_p(CDI_DOMINATORS, out->src, out->dest) ||
                !dominated_by_p(CDI_DOMINATORS, out->dest, gimple_bb(last)))
                return NULL;
            if (!seen.add(out->dest))
                ways.safe_push(gsi_start_bb(out->dest));
        }
    }
    return next;
}

bool comes_after(const gimple *statement, const gimple *call) {
    if (gimple_bb(statement) != gimple_bb(call))
        return dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), gimple_bb(call));
    return !is_a<const gphi *>(statement) && gimple_uid(statement) > gimple_uid(call);
}

bool is_used_only_after(tree value, const gimple *call) {
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, value) {
        gphi *phi = dyn_cast<gphi *>(USE_STMT(use));
        if (phi ? !dominated_by_p(CDI_DOMINATORS, gimple_phi_arg_edge(phi, PHI_ARG_INDEX_FROM_USE(use))->src,
                                  gimple_bb(call))
                : !is_gimple_debug(USE_STMT(use)) && !comes_after(USE_STMT(use), call))
            return false;
    }
    return true;
}

bool chain::extend() {
    auto_vec<gimple *> loads;
    loads.safe_splice(results);
    gimple *next = find_next(&loads);
    for (gimple *load : loads)
        if (!next || !is_used_only_after(gimple_assign_lhs(load), next))
            return false;
    if (!next || !add(next))
        return false;
    results.truncate(0);
    results.safe_splice(loads);
    return true;
}

void move_after(gimple *load, gimple *call) {
    imm_use_iterator uses;
    gimple *user;
    FOR_EACH_IMM_USE_STMT (user, uses, gimple_assign_lhs(load))
        if (gimple_debug_bind_p(user) && !comes_after(user, call)) {
            gimple_debug_bind_reset_value(user);
            update_stmt(user);
        }
    gimple_stmt_iterator from = gsi_for_stmt(load), to = gsi_for_stmt(call);
    gsi_move_after(&from, &to);
}

void chain::fuse() {
    gcc_assert(calls.length() == loops.length() && first_equal.length() == arguments.length());
    auto_vec<const written_step *> steps;
    auto_vec<tree> fields;
    tree record = new_record();
    for (const loop_plan *loop : loops) {
        steps.safe_push(loop->step);
        fields.safe_push(add_field(record, NULL, ptr_type_node));
        if (options.report && loop != loops[0])
            inform(loop->kernel.location, "it %s the loop before it, unless their arrays overlap askew",
                   options.gpu ? "shares a kernel with" : "is fused with");
    }
    finish_context_record(record);
    tree descriptor = build_fusion_descriptor(
        loops, first_equal, options.gpu ? kernels->write_kernel(steps, first_equal) : written_kernel{});
    tree contexts = create_tmp_var(record, "contexts");
    gimple *last = calls.last();
    for (unsigned i = 0; i < calls.length(); i++)
        insert_before(last, gimple_build_assign(member_of(contexts, fields[i]), address_of(context_of(calls[i]))));
    insert_before(last, gimple_build_call(runtime_function(RUNTIME_FUSION_START), 2, address_of(descriptor),
                                          address_of(contexts)));
    for (gimple *load : results)
        move_after(load, last);
    for (gimple *call : calls)
        remove_statement(call);
}

void fuse_in_function() {
    calculate_dominance_info(CDI_DOMINATORS);
    renumber_gimple_stmt_uids(cfun);
    auto_vec<gimple *> calls;
    for (gimple *statement : statements_of(cfun))
        if (runs_marked_loop(statement))
            calls.safe_push(statement);
    for (gimple *call : calls) {
        chain run;
        if (!gimple_bb(call) || !run.add(call))
            continue; /* it has been fused already, or cannot be */
        while (run.extend()) {}
        if (run.calls.length() > 1)
            run.fuse();
    }
    repair_ssa();
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
}

} // namespace

void fuse_adjacent_loops() {
    auto_vec<cgraph_node *> hosts;
    cgraph_node *runtime = cgraph_node::get(runtime_function(RUNTIME_LOOP_RUN));
    hash_map<cgraph_node *, unsigned> counts;
    for (cgraph_edge *call = runtime ? runtime->callers : NULL; call; call = call->next_caller)
        if (++counts.get_or_insert(call->caller) == 2 && !call->caller->get_fun()->calls_setjmp)
            hosts.safe_push(call->caller);
    for (cgraph_node *host : hosts) {
        push_cfun(host->get_fun());
        fuse_in_function();
        pop_cfun();
    }
}
