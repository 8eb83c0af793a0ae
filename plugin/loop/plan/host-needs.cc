/* Replaces what only a host can do with what a kernel can: failing, growing its stack, and keeping floating-point flags.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/ranges/notes.h"
#include "effects/region.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"
#include "roots.h"

static bool read_assertion(const gimple *call, described_assertion *assertion) {
    *assertion = {};
    unsigned flags = libc_flags(gimple_call_fndecl(call));
    if (flags & CALL_ABORTS)
        return true;
    if (!(flags & CALL_FAILS_ASSERTION) || gimple_call_num_args(call) != 4)
        return false;
    tree *operands[] = {&assertion->text, &assertion->file, &assertion->line, &assertion->function};
    for (unsigned i = 0; i < ARRAY_SIZE(operands); i++) {
        tree operand = gimple_call_arg(call, i);
        if (!is_gimple_ip_invariant(operand))
            return false;
        *operands[i] = keep(unshare_expr_without_location(operand));
    }
    return true;
}

static void fail_before(loop_plan *loop, gimple *statement, int failures, unsigned number) {
    tree flag = object_at(loop->value_of_argument(failures), uint32_type_node, number * sizeof(uint32_t));
    insert_before(statement, gimple_build_assign(flag, build_one_cst(uint32_type_node)));
    gcall *end = gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0);
    gimple_call_set_ctrl_altering(end, true);
    insert_before(statement, end);
    remove_statement(statement);
}

static bool needs_host(const gimple *statement) {
    described_assertion assertion;
    return is_gimple_call(statement) && !is_note(statement) && !gimple_call_internal_p(statement) &&
           !gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE) && !read_assertion(statement, &assertion);
}

/* Where a path that ends the process does more than assert, the iteration sets a flag at its start.  */
static void replace_fatal_paths(loop_plan *loop) {
    auto_bitmap fatal;
    find_fatal_blocks(fatal);
    auto_vec<edge> entries;
    bool is_needed = false;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        if (!bitmap_bit_p(fatal, block->index))
            continue;
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            is_needed |= needs_host(gsi_stmt(at));
        for (edge in : predecessors(block))
            if (!bitmap_bit_p(fatal, in->src->index) && !(in->flags & EDGE_COMPLEX))
                entries.safe_push(in);
    }
    if (!is_needed || entries.is_empty())
        return;
    int failures = add_argument(loop, ptr_type_node, "failures", SPAR_FROM_FAILURES);
    free_dominance_info(CDI_DOMINATORS);
    for (edge in : entries) {
        basic_block end = split_edge(in);
        gimple *anchor = gimple_build_nop();
        gimple_stmt_iterator at = gsi_last_bb(end);
        gsi_insert_after(&at, anchor, GSI_NEW_STMT);
        fail_before(loop, anchor, failures, 0);
        remove_edge(single_succ_edge(end));
    }
    delete_unreachable_blocks();
    loops_state_set(LOOPS_NEED_FIXUP);
    loop->assertions.safe_push(
        {.text = NULL_TREE, .file = NULL_TREE, .line = keep(ssize_int(SPAR_RETREATS)), .function = NULL_TREE});
}

/* The iteration sets a flag and ends; the host then fails in its place.  */
static void replace_assertions(loop_plan *loop) {
    int failures = -1;
    for (gimple *statement : statements_of(cfun)) {
        described_assertion assertion;
        if (!is_gimple_call(statement) || !read_assertion(statement, &assertion))
            continue;
        if (failures < 0)
            failures = add_argument(loop, ptr_type_node, "failures", SPAR_FROM_FAILURES);
        fail_before(loop, statement, failures, loop->assertions.length());
        loop->assertions.safe_push(assertion);
    }
    for (unsigned d = 1; loop->assertions.length() > 1 && d < loop->kernel.dimensions; d++) {
        loop->count_arguments[d] = add_argument(loop, sizetype, "count", SPAR_FROM_CONTEXT);
        loop->kernel.arguments.last().offset = d * sizeof(uint64_t);
    }
}

static bool calls_built_in(const gimple *statement, const char *name) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && DECL_EXTERNAL(callee) && !strcmp(name_of(callee), name);
}

/* `x += y` on an _Atomic real saves and restores the processor's flags around its loop.  A kernel has none.  */
static void remove_flag_keeping() {
    for (gimple *statement : statements_of(cfun))
        for (const char *name :
             {"__atomic_feraiseexcept", "__builtin_ia32_fnstenv", "__builtin_ia32_fldenv", "__builtin_ia32_fnclex",
              "__builtin_ia32_fnstsw", "__builtin_ia32_stmxcsr", "__builtin_ia32_ldmxcsr"}) {
            if (!calls_built_in(statement, name))
                continue;
            if (tree result = gimple_call_lhs(statement))
                insert_before(statement, gimple_build_assign(result, build_zero_cst(TREE_TYPE(result))));
            remove_statement(statement);
            break;
        }
}

void replace_host_calls(loop_plan *loop) {
    if (loop->is_for_one_device())
        replace_fatal_paths(loop);
    replace_assertions(loop);
    for (gimple *statement : statements_of(cfun))
        if (calls_built_in(statement, "__atomic_feraiseexcept")) {
            remove_flag_keeping();
            break;
        }
    repair_ssa();
    simplify_iteration();
}

void replace_variable_length_arrays(loop_plan *loop) {
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_alloca_call_p(statement) || !gimple_call_alloca_for_var_p(as_a<gcall *>(statement)))
            continue;
        if (tree result = gimple_call_lhs(statement)) {
            tree name = TREE_CODE(result) == SSA_NAME ? SSA_NAME_IDENTIFIER(result) : NULL_TREE;
            int index =
                add_argument(loop, TREE_TYPE(result), name ? IDENTIFIER_POINTER(name) : "array", SPAR_FROM_STORAGE);
            loop->kernel.storage.safe_push({index});
            tree pointer = loop->value_of_argument(index);
            insert_before(statement, build_note_statement(NOTE_STORAGE, {pointer, gimple_call_arg(statement, 0)}));
            insert_before(statement, gimple_build_assign(result, pointer));
        }
        remove_statement(statement);
    }
    repair_ssa();
}

void size_variable_length_arrays(loop_plan *loop, value_reader &reader) {
    auto_vec<gcall *> notes;
    find_notes(NOTE_STORAGE, &notes);
    for (gcall *note : notes) {
        formula size = reader.value(note_operand(note, 1));
        if (loop->formulas.varies(size))
            loop->varying_arrays.safe_push({.location = loop->location_of(note), .decl = NULL_TREE});
        for (kernel_storage &storage : loop->kernel.storage)
            if (loop->value_of_argument(storage.argument) == note_operand(note, 0))
                storage.size_formula = size;
    }
    for (kernel_storage &storage : loop->kernel.storage)
        if (storage.size_formula == UNKNOWN_FORMULA)
            storage.size_formula = loop->formulas.constant(0); /* unreachable */
}
