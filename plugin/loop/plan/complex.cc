/* OpenCL has no complex numbers, so GCC's own pass splits them into their parts. */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "loop/plan/plan.h"

namespace {

/* Adds arithmetic before one statement. */
struct real_builder {
    gimple *at;
    tree type;

    tree make(tree_code code, tree a, tree b) const {
        return value_before(at, build2(code, type, a, b));
    }
    tree test(tree_code code, tree a, tree b) const {
        return value_before(at, build2(code, boolean_type_node, a, b));
    }
    tree either(tree a, tree b) const {
        return test(BIT_IOR_EXPR, a, b);
    }
    tree both(tree a, tree b) const {
        return test(BIT_AND_EXPR, a, b);
    }

    tree infinity() const {
        REAL_VALUE_TYPE value;
        real_inf(&value);
        return build_real(type, value);
    }
    tree is_nan(tree a) const {
        return test(UNORDERED_EXPR, a, a);
    }
    tree is_infinite(tree a) const {
        return test(EQ_EXPR, value_before(at, build1(ABS_EXPR, type, a)), infinity());
    }
    tree choose(tree condition, tree a, tree b) const {
        tree result = make_ssa_name(type);
        insert_before(at, gimple_build_assign(result, COND_EXPR, condition, a, b));
        return result;
    }
    tree with_sign_of(tree size, tree sign) const {
        gcall *call = gimple_build_call(mathfn_built_in(type, BUILT_IN_COPYSIGN), 2, size, sign);
        gimple_call_set_lhs(call, make_ssa_name(type));
        insert_before(at, call);
        return gimple_call_lhs(call);
    }
};

} // namespace

/* (a + bi)(c + di), where an infinity counts for more than a NaN, as in annex G of the C standard. */
static void expand_product(gcall *call) {
    real_builder real = {.at = call, .type = TREE_TYPE(gimple_call_arg(call, 0))};
    tree zero = build_zero_cst(real.type), parts[4], fixed[4];
    for (int i = 0; i < 4; i++)
        parts[i] = gimple_call_arg(call, i);
    auto product = [&](const tree *of, int i, int k) { return real.make(MULT_EXPR, of[i], of[k]); };
    auto real_part = [&](const tree *of) { return real.make(MINUS_EXPR, product(of, 0, 2), product(of, 1, 3)); };
    auto imaginary_part = [&](const tree *of) { return real.make(PLUS_EXPR, product(of, 0, 3), product(of, 1, 2)); };

    tree is_infinite[2], any_infinite = boolean_false_node;
    for (int factor = 0; factor < 2; factor++) {
        is_infinite[factor] = real.either(real.is_infinite(parts[2 * factor]), real.is_infinite(parts[2 * factor + 1]));
        any_infinite = real.either(any_infinite, is_infinite[factor]);
    }
    for (int i = 0; i < 4; i++) {
        any_infinite = real.either(any_infinite, real.is_infinite(product(parts, i / 2, 2 + i % 2)));
        tree size = real.choose(real.is_infinite(parts[i]), build_one_cst(real.type), zero);
        fixed[i] = real.choose(real.either(is_infinite[i / 2], real.is_nan(parts[i])),
                               real.with_sign_of(size, parts[i]), parts[i]);
    }
    tree x = real_part(parts), y = imaginary_part(parts);
    tree is_lost = real.both(any_infinite, real.both(real.is_nan(x), real.is_nan(y)));
    x = real.choose(is_lost, real.make(MULT_EXPR, real.infinity(), real_part(fixed)), x);
    y = real.choose(is_lost, real.make(MULT_EXPR, real.infinity(), imaginary_part(fixed)), y);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_replace(&at, gimple_build_assign(gimple_call_lhs(call), COMPLEX_EXPR, x, y), true);
}

static bool is_library_product(gimple *statement) {
    if (!is_gimple_call(statement) || !gimple_call_lhs(statement) || !gimple_call_fndecl(statement) ||
        !fndecl_built_in_p(gimple_call_fndecl(statement), BUILT_IN_NORMAL))
        return false;
    return IN_RANGE(DECL_FUNCTION_CODE(gimple_call_fndecl(statement)), BUILT_IN_COMPLEX_MUL_MIN,
                    BUILT_IN_COMPLEX_MUL_MAX);
}

static bool has_complex_values() {
    unsigned i;
    tree name;
    FOR_EACH_SSA_NAME (i, name, cfun)
        if (TREE_CODE(TREE_TYPE(name)) == COMPLEX_TYPE && SCALAR_FLOAT_TYPE_P(TREE_TYPE(TREE_TYPE(name))))
            return true;
    return false;
}

/* GCC's pass does nothing for a function that only moves complex values, and computes with their parts. */
static void add_unused_operation() {
    tree type = complex_double_type_node;
    gassign *negation = gimple_build_assign(make_ssa_name(type), NEGATE_EXPR, build_zero_cst(type));
    gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), negation);
}

/* GCC leaves a call of its library in a product. */
void split_complex_values() {
    for (int round = 0; round < 2 && has_complex_values(); round++) {
        add_unused_operation();
        run_pass(make_pass_lower_complex(g));
        for (gimple *statement : statements_of(cfun))
            if (is_library_product(statement))
                expand_product(as_a<gcall *>(statement));
        repair_ssa();
        simplify_iteration();
    }
}
