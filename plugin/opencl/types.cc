/* Scalar types and constants.  A pointer's value is a ulong; an integer of an odd precision, such as a bit-field's,
   is kept extended in the next larger type.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

const char *unsigned_type(HOST_WIDE_INT bytes) {
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "ulong";
}

static const char *real_type(writer &w, tree type) {
    if (TYPE_MODE(type) == TYPE_MODE(float_type_node)) {
        w.uses_float = true;
        return "float";
    }
    if (TYPE_MODE(type) == TYPE_MODE(double_type_node)) {
        w.uses_double = true;
        return "double";
    }
    bool is_long_double = TYPE_MODE(type) == TYPE_MODE(long_double_type_node);
    return impossible(w, is_long_double ? "use long double" : "use a floating type other than float and double");
}

const char *scalar_type(writer &w, tree type) {
    if (POINTER_TYPE_P(type))
        return "ulong";
    if (SCALAR_FLOAT_TYPE_P(type))
        return real_type(w, type);
    if (TREE_CODE(type) == COMPLEX_TYPE)
        return impossible(w, "divide complex numbers, or pass them to the C library; work with their parts");
    if (VECTOR_TYPE_P(type))
        return impossible(w, "use a vector type; write the loop for single elements");
    if (!INTEGRAL_TYPE_P(type))
        return impossible(w, format("use a value of kind %s", get_tree_code_name(TREE_CODE(type))));
    if (TYPE_PRECISION(type) > 64)
        return impossible(w, "use an integer of more than 64 bits, such as __int128");
    const char *name = unsigned_type(int_size_in_bytes(type));
    return TYPE_UNSIGNED(type) ? name : name + strlen("u");
}

/* Converts an integer expression to TYPE, keeping its low BITS: by default, the type's precision.  */
const char *narrowed(writer &w, tree type, const char *expression, unsigned bits) {
    const char *name = scalar_type(w, type);
    if (!bits || bits > TYPE_PRECISION(type))
        bits = TYPE_PRECISION(type);
    if (bits >= 64 || bits == BITS_PER_UNIT * int_size_in_bytes(type))
        return format("(%s)%s", name, tight(expression));
    if (TYPE_UNSIGNED(type))
        return format("(%s)(%s & %#llx)", name, tight(expression), (1ULL << bits) - 1);
    return format("(%s)((long)((ulong)%s << %u) >> %u)", name, tight(expression), 64 - bits, 64 - bits);
}

static const char *integer_constant(tree number, const char *type) {
    HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(number));
    const char *suffix = bytes == 8 ? "L" : "";
    unsigned long long bits = TREE_INT_CST_LOW(number);
    long long value = bits;
    if (bytes < 4)
        return format("(%s)%lld", type, value);
    if (TYPE_UNSIGNED(TREE_TYPE(number)))
        return value < 0 ? format("-%lluUL", -bits) : format("%lluU%s", bits, suffix);
    /* The most negative number has no literal.  */
    if (value == (bytes == 8 ? LLONG_MIN : INT_MIN))
        return format("%lld%s - 1", value + 1, suffix);
    return format("%lld%s", value, suffix);
}

static const char *real_constant(tree number, const char *type) {
    bool single = TYPE_MODE(TREE_TYPE(number)) == TYPE_MODE(float_type_node);
    const REAL_VALUE_TYPE *value = TREE_REAL_CST_PTR(number);
    if (real_isfinite(value)) {
        char digits[64];
        real_to_hexadecimal(digits, value, sizeof digits, 0, true);
        return format("%s%s", digits, single ? "f" : "");
    }
    tree bits = fold_unary(VIEW_CONVERT_EXPR, single ? uint32_type_node : uint64_type_node, number);
    return format("as_%s(%#llxU%s)", type, bits ? (unsigned long long)TREE_INT_CST_LOW(bits) : 0, single ? "" : "L");
}

const char *constant(writer &w, tree number) {
    const char *type = scalar_type(w, TREE_TYPE(number));
    if (TREE_CODE(number) == INTEGER_CST)
        return integer_constant(number, type);
    return TREE_CODE(number) == REAL_CST ? real_constant(number, type) : impossible(w, "use this kind of constant");
}

/* A scalar's representation, as an unsigned integer of its size.  */
const char *bits_of(writer &w, tree type, const char *expression) {
    const char *bits = unsigned_type(int_size_in_bytes(type));
    return format("as_%s((%s)%s)", bits, scalar_type(w, type), tight(expression));
}

const char *from_bits(writer &w, tree type, const char *expression) {
    if (!SCALAR_FLOAT_TYPE_P(type))
        return narrowed(w, type, expression);
    return format("as_%s((%s)%s)", scalar_type(w, type), unsigned_type(int_size_in_bytes(type)), tight(expression));
}

} // namespace opencl
