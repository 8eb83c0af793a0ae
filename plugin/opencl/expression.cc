/* Operands and arithmetic, with the host's results.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

enum { DEEPEST_EXPRESSION = 4 };

static const char *operation(writer &w, tree_code code, tree type, tree a, tree b, view wanted);

static const char *tight_operand(writer &w, tree expression, view wanted = VALUE) {
    return tight(operand(w, expression, wanted));
}

/* A temporary with one use, further down its block, reads better as part of that use.  */
static bool belongs_in_its_use(const writer &w, tree name) {
    gimple *definition = SSA_NAME_DEF_STMT(name), *user;
    use_operand_p use;
    return w.depth < DEEPEST_EXPRESSION && !SSA_NAME_IDENTIFIER(name) && is_gimple_assign(definition) &&
           !gimple_vuse(definition) && single_imm_use(name, &use, &user) && gimple_code(user) != GIMPLE_PHI &&
           gimple_bb(user) == gimple_bb(definition);
}

static const char *ssa_operand(writer &w, tree name, view wanted) {
    if (SSA_NAME_IS_DEFAULT_DEF(name) && TREE_CODE(SSA_NAME_VAR(name)) != PARM_DECL) /* never assigned */
        return wanted == PLACE ? "0" : format("(%s)0", scalar_type(w, TREE_TYPE(name)));
    if (w.source)
        return w.source->value_of(name, wanted);
    if (belongs_in_its_use(w, name)) {
        w.depth++;
        const char *value = assigned_value(w, as_a<gassign *>(SSA_NAME_DEF_STMT(name)), wanted);
        w.depth--;
        return value;
    }
    bool &queued = w.names[SSA_NAME_VERSION(name)].wanted[wanted];
    if (!queued)
        w.queue.safe_push({.name = name, .wanted = wanted});
    queued = true;
    return ssa_variable(w, name, wanted);
}

/* Besides GIMPLE's operands, this takes the nested trees that GCC builds for offsets and conditions.  */
const char *operand(writer &w, tree expression, view wanted) {
    tree_code code = TREE_CODE(expression);
    if (code == SSA_NAME)
        return ssa_operand(w, expression, wanted);
    if (code == ADDR_EXPR)
        return address_of(w, TREE_OPERAND(expression, 0), wanted);
    if (wanted == PLACE)
        return "0"; /* null, or else address_space has refused it */
    if (CONSTANT_CLASS_P(expression))
        return constant(w, expression);
    if (UNARY_CLASS_P(expression) || BINARY_CLASS_P(expression) || COMPARISON_CLASS_P(expression)) {
        tree second = UNARY_CLASS_P(expression) ? NULL_TREE : TREE_OPERAND(expression, 1);
        return operation(w, code, TREE_TYPE(expression), TREE_OPERAND(expression, 0), second, VALUE);
    }
    return load(w, expression);
}

const char *variable_for(writer &w, tree name) {
    return ssa_operand(w, name, VALUE);
}

/* For a value that may outlive the iteration.  A kernel's copy of a constant is not where the host has it.  */
const char *escaping_value(writer &w, tree expression) {
    if (POINTER_TYPE_P(TREE_TYPE(expression)) && may_derive_from(w, expression, FROM_CONSTANT))
        return impossible_pointer(w, "keep the address of a string or a constant table");
    return operand(w, expression);
}

static bool may_be_host_pointer(writer &w, tree pointer) {
    return may_derive_from(w, pointer, FROM_GLOBAL) || may_derive_from(w, pointer, FROM_ELSEWHERE);
}

static void check_comparable(writer &w, tree a, tree b) {
    if (!POINTER_TYPE_P(TREE_TYPE(a)))
        return;
    if ((may_derive_from(w, a, FROM_CONSTANT) && may_be_host_pointer(w, b)) ||
        (may_derive_from(w, b, FROM_CONSTANT) && may_be_host_pointer(w, a)))
        impossible_pointer(w, "compare an outer pointer with the address of a string or a constant table");
}

const char *comparison(writer &w, tree_code code, tree left, tree right) {
    check_comparable(w, left, right);
    const char *a = tight_operand(w, left), *b = tight_operand(w, right);
    switch (code) {
    case UNLT_EXPR:
        return format("!(%s >= %s)", a, b);
    case UNLE_EXPR:
        return format("!(%s > %s)", a, b);
    case UNGT_EXPR:
        return format("!(%s <= %s)", a, b);
    case UNGE_EXPR:
        return format("!(%s < %s)", a, b);
    case UNEQ_EXPR:
        return format("!islessgreater(%s, %s)", a, b);
    case LTGT_EXPR:
        return format("islessgreater(%s, %s)", a, b);
    case ORDERED_EXPR:
        return format("isordered(%s, %s)", a, b);
    case UNORDERED_EXPR:
        return format("isunordered(%s, %s)", a, b);
    default:
        return format("%s %s %s", a, op_symbol_code(code), b);
    }
}

static const char *unknown_operation(writer &w, tree_code code) {
    return impossible(w, format("do the operation %s", get_tree_code_name(code)));
}

static const char *real_operation(writer &w, tree_code code, const char *a, const char *b) {
    switch (code) {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case RDIV_EXPR:
        return format("%s %s %s", a, op_symbol_code(code), b);
    case NEGATE_EXPR:
        return format("-%s", a);
    case ABS_EXPR:
        return format("fabs(%s)", a);
    case MIN_EXPR:
        return format("fmin(%s, %s)", a, b);
    case MAX_EXPR:
        return format("fmax(%s, %s)", a, b);
    default:
        return unknown_operation(w, code);
    }
}

/* Whether OpenCL computes in TYPE itself, with no promotion and no spare bits.  */
static bool is_word(tree type) {
    return TYPE_PRECISION(type) == 32 || TYPE_PRECISION(type) == 64;
}

static const char *in_type(writer &w, tree type, const char *result) {
    return is_word(type) ? result : narrowed(w, type, result);
}

/* An operation that can overflow stays signed only where the host may assume that it does not.  */
static const char *wrapping(writer &w, tree_code code, tree type, const char *a, const char *b) {
    bool direct = is_word(type) && (TYPE_UNSIGNED(type) || (code != LSHIFT_EXPR && TYPE_OVERFLOW_UNDEFINED(type)));
    const char *cast = direct ? "" : TYPE_PRECISION(type) > 32 ? "(ulong)" : "(uint)";
    const char *result =
        code == NEGATE_EXPR ? format("-%s%s", cast, a) : format("%s%s %s %s%s", cast, a, op_symbol_code(code), cast, b);
    return direct ? result : narrowed(w, type, result);
}

static const char *rotation(writer &w, tree_code code, tree type, const char *a, const char *b) {
    if (!type_has_mode_precision_p(type))
        return unknown_operation(w, code);
    const char *bits = unsigned_type(int_size_in_bytes(type));
    return narrowed(w, type, format("rotate((%s)%s, (%s)%s%s)", bits, a, bits, code == RROTATE_EXPR ? "-" : "", b));
}

static const char *integer_operation(writer &w, tree_code code, tree type, const char *a, const char *b) {
    const char *name = scalar_type(w, type);
    switch (code) {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case LSHIFT_EXPR:
        return wrapping(w, code, type, a, b);
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case RSHIFT_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
        return in_type(w, type, format("%s %s %s", a, op_symbol_code(code), b));
    case EXACT_DIV_EXPR:
        return in_type(w, type, format("%s / %s", a, b));
    case BIT_NOT_EXPR:
        return in_type(w, type, format("~%s", a));
    case ABS_EXPR:
    case ABSU_EXPR:
        return narrowed(w, type, format("abs(%s)", a));
    case MIN_EXPR:
        return format("min((%s)%s, (%s)%s)", name, a, name, b);
    case MAX_EXPR:
        return format("max((%s)%s, (%s)%s)", name, a, name, b);
    case LROTATE_EXPR:
    case RROTATE_EXPR:
        return rotation(w, code, type, a, b);
    default:
        return unknown_operation(w, code);
    }
}

static const char *conversion(writer &w, tree type, tree from) {
    const char *value = POINTER_TYPE_P(type) ? operand(w, from) : escaping_value(w, from);
    if (SCALAR_FLOAT_TYPE_P(type))
        return format("(%s)%s", scalar_type(w, type), tight(value));
    /* Programs lean on the host's wrapping of a real that is out of a small type's range; a GPU would saturate.  */
    if (SCALAR_FLOAT_TYPE_P(TREE_TYPE(from)) && TYPE_PRECISION(type) < 64 && (TYPE_UNSIGNED(type) || !is_word(type)))
        value = format("(%s)%s", TYPE_PRECISION(type) < 32 ? "int" : "long", tight(value));
    return narrowed(w, type, value);
}

static const char *pointer_operation(writer &w, tree_code code, tree a, tree b, view wanted) {
    if (code == POINTER_PLUS_EXPR) {
        const char *pointer = operand(w, a, wanted);
        return format("%s + (long)%s", tight(pointer), tight_operand(w, b));
    }
    const char *first_wins = comparison(w, code == MIN_EXPR ? LT_EXPR : GT_EXPR, a, b);
    return format("%s ? %s : %s", first_wins, tight_operand(w, a, wanted), tight_operand(w, b, wanted));
}

static const char *operation(writer &w, tree_code code, tree type, tree a, tree b, view wanted) {
    scalar_type(w, type);
    if (code == POINTER_PLUS_EXPR || (POINTER_TYPE_P(type) && (code == MIN_EXPR || code == MAX_EXPR)))
        return pointer_operation(w, code, a, b, wanted);
    if (wanted == PLACE)
        return POINTER_TYPE_P(TREE_TYPE(a)) ? operand(w, a, PLACE) : "0";
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return in_type(w, type, comparison(w, code, a, b));
    if (CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR)
        return conversion(w, type, a);
    if (code == PAREN_EXPR || code == NON_LVALUE_EXPR)
        return operand(w, a);

    const char *left = tight_operand(w, a), *right = b ? tight_operand(w, b) : NULL;
    if (code == POINTER_DIFF_EXPR) {
        check_comparable(w, a, b);
        return format("(long)(%s - %s)", left, right);
    }
    if (code == RDIV_EXPR && TYPE_MODE(type) == TYPE_MODE(float_type_node))
        return format("(float)((spar_exact)%s / %s)", left, right);
    if (SCALAR_FLOAT_TYPE_P(type))
        return real_operation(w, code, left, right);
    return integer_operation(w, code, type, left, right);
}

const char *assigned_value(writer &w, gassign *assignment, view wanted) {
    tree_code code = gimple_assign_rhs_code(assignment);
    tree first = gimple_assign_rhs1(assignment), second = gimple_assign_rhs2(assignment);
    if (gimple_assign_single_p(assignment))
        return operand(w, first, wanted);
    if (code == COND_EXPR)
        return format("%s ? %s : %s", tight_operand(w, first), tight_operand(w, second, wanted),
                      tight_operand(w, gimple_assign_rhs3(assignment), wanted));
    if (gimple_assign_rhs_class(assignment) == GIMPLE_TERNARY_RHS)
        return unknown_operation(w, code);
    return operation(w, code, TREE_TYPE(gimple_assign_lhs(assignment)), first, second, wanted);
}

} // namespace opencl
