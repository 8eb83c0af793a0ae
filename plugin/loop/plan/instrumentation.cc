/* Takes out of the iteration what the compiler's flags have added to the source.  Debuggers, sanitizers and profilers
   see the pool's copy of the body. */
#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"

static bool is_sanitizer_check(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL))
        return IN_RANGE(DECL_FUNCTION_CODE(callee), BEGIN_SANITIZER_BUILTINS, END_SANITIZER_BUILTINS);
    for (internal_fn check :
         {IFN_ASAN_MARK, IFN_HWASAN_MARK, IFN_UBSAN_NULL, IFN_UBSAN_PTR, IFN_UBSAN_BOUNDS, IFN_UBSAN_OBJECT_SIZE})
        if (gimple_call_internal_p(statement, check))
            return true;
    return false;
}

/* Replaces a call that does not return with another.  */
static void end_with(gimple *call, built_in_function function) {
    gcall *end = gimple_build_call(builtin_decl_explicit(function), 0);
    gimple_call_set_ctrl_altering(end, true);
    insert_before(call, end);
    remove_statement(call);
}

/* -finstrument-functions adds `caller = __builtin_return_address(0); __cyg_profile_func_enter(f, caller);`.  */
static bool is_profiler_hook(const gimple *statement) {
    return gimple_call_builtin_p(statement, BUILT_IN_PROFILE_FUNC_ENTER) ||
           gimple_call_builtin_p(statement, BUILT_IN_PROFILE_FUNC_EXIT);
}

/* The call's argument has the wrong type for gimple_call_builtin_p.  */
static bool gets_return_address(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && fndecl_built_in_p(callee, BUILT_IN_RETURN_ADDRESS);
}

static void remove_profiler_hook(gimple *hook) {
    tree caller = gimple_call_arg(hook, 1);
    remove_statement(hook);
    while (TREE_CODE(caller) == SSA_NAME && has_zero_uses(caller)) {
        gimple *source = SSA_NAME_DEF_STMT(caller);
        bool is_copy = gimple_assign_ssa_name_copy_p(source);
        if (!is_copy && !gets_return_address(source))
            return;
        tree unused = caller;
        caller = is_copy ? gimple_assign_rhs1(source) : null_pointer_node;
        remove_statement(source);
        release_ssa_name(unused);
    }
}

/* A sanitizer's trap looks like one in the source, so it stays fatal.  A kernel can have the host abort.  */
static bool may_be_sanitizer_trap(const gimple *statement) {
    return (flag_sanitize & (SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT)) &&
           gimple_call_builtin_p(statement, BUILT_IN_TRAP);
}

/* The operation of a call that also tests for overflow, or ERROR_MARK.  */
static tree_code checked_operation(const gimple *statement) {
    if (gimple_call_internal_p(statement, IFN_UBSAN_CHECK_ADD))
        return PLUS_EXPR;
    if (gimple_call_internal_p(statement, IFN_UBSAN_CHECK_SUB))
        return MINUS_EXPR;
    return gimple_call_internal_p(statement, IFN_UBSAN_CHECK_MUL) ? MULT_EXPR : ERROR_MARK;
}

static void remove_overflow_check(gimple *call) {
    if (tree result = gimple_call_lhs(call))
        insert_before(call, gimple_build_assign(result, checked_operation(call), gimple_call_arg(call, 0),
                                                gimple_call_arg(call, 1)));
    remove_statement(call);
}

/* -ftrivial-auto-var-init adds `x = .DEFERRED_INIT (bytes, kind, name)`.  A kernel gets the same bytes as the host.  */
static void expand_initialization(gimple *call) {
    const unsigned char pattern = 0xfe;
    unsigned char byte = initializes_to_zero(call) ? 0 : pattern;
    tree target = gimple_call_lhs(call), size = gimple_call_arg(call, 0);
    if (target && TREE_CODE(target) == WITH_SIZE_EXPR)
        target = TREE_OPERAND(target, 0);
    if (target && is_gimple_reg_type(TREE_TYPE(target))) {
        auto_vec<unsigned char> bytes;
        bytes.safe_grow(tree_to_uhwi(size));
        memset(bytes.address(), byte, bytes.length());
        tree type = TREE_TYPE(target);
        tree value =
            TREE_CODE(type) == BOOLEAN_TYPE ? NULL_TREE : native_interpret_expr(type, bytes.address(), bytes.length());
        insert_before(call, gimple_build_assign(target, value ? value : build_zero_cst(type)));
    } else if (target && byte == 0 && int_size_in_bytes(TREE_TYPE(target)) >= 0) {
        insert_before(call, gimple_build_assign(target, build_constructor(TREE_TYPE(target), NULL)));
    } else if (target) {
        insert_before(call, gimple_build_call(builtin_decl_explicit(BUILT_IN_MEMSET), 3,
                                              value_before(call, address_of(target)),
                                              build_int_cst(integer_type_node, byte), size));
    }
    remove_statement(call);
}

void remove_instrumentation(bool keeps_handlers) {
    for (gimple *statement : statements_of(cfun)) {
        if (!keeps_handlers)
            remove_stmt_from_eh_lp(statement);
        if (is_gimple_debug(statement))
            remove_statement(statement);
        else if (is_sanitizer_check(statement) && gimple_call_noreturn_p(statement))
            end_with(statement, BUILT_IN_UNREACHABLE);
        else if (is_sanitizer_check(statement))
            remove_statement(statement);
        else if (options.gpu && may_be_sanitizer_trap(statement))
            end_with(statement, BUILT_IN_ABORT);
        else if (is_profiler_hook(statement))
            remove_profiler_hook(statement);
        else if (checked_operation(statement) != ERROR_MARK)
            remove_overflow_check(statement);
        else if (is_deferred_init(statement))
            expand_initialization(statement);
    }
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        gimple_purge_dead_eh_edges(block);
    repair_ssa();
}
