#include "gcc-compat.h"

#include "effects/origins.h"
#include "effects/ranges/notes.h"
#include "loop/plan/spacing.h"

/* Divides the size of the type, and that of each object in an array within it. */
static HOST_WIDE_INT period_of(tree type) {
    type = strip_array_types(type);
    if (TREE_CODE(type) != RECORD_TYPE)
        return 0;
    HOST_WIDE_INT period = 0;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL)
            continue;
        tree element = strip_array_types(TREE_TYPE(field));
        if (element != TREE_TYPE(field) && TREE_CODE(element) == RECORD_TYPE)
            period = gcd(period, int_size_in_bytes(element));
        period = gcd(period, period_of(element));
    }
    return period;
}

namespace {

/* Works out addresses modulo the stride.  Each function returns false if what it is given has no one remainder. */
struct remainder_finder {
    HOST_WIDE_INT stride;
    hash_map<tree, HOST_WIDE_INT> seen; /* by pointer: what was still to be added to it */
    HOST_WIDE_INT found = -1;

    explicit remainder_finder(HOST_WIDE_INT stride) : stride(stride) {}
    HOST_WIDE_INT reduced(HOST_WIDE_INT number) const {
        return (number % stride + stride) % stride;
    }
    bool add_bytes(tree bytes, HOST_WIDE_INT factor, HOST_WIDE_INT *sum);
    bool follow_reference(tree reference, HOST_WIDE_INT added);
    bool follow_pointer(tree pointer, HOST_WIDE_INT added);
};

} // namespace

/* An offset within an object does not overflow, so it counts as signed.  A narrower integer may have. */
bool remainder_finder::add_bytes(tree bytes, HOST_WIDE_INT factor, HOST_WIDE_INT *sum) {
    if (reduced(factor) == 0)
        return true;
    if (TYPE_PRECISION(TREE_TYPE(bytes)) != POINTER_SIZE)
        return false;
    if (TREE_CODE(bytes) == INTEGER_CST) {
        *sum = reduced(*sum + reduced(int_cst_value(bytes)) * factor);
        return true;
    }
    gimple *definition = TREE_CODE(bytes) == SSA_NAME ? SSA_NAME_DEF_STMT(bytes) : NULL;
    if (!definition || !is_gimple_assign(definition))
        return false;
    tree a = gimple_assign_rhs1(definition);
    tree b = gimple_assign_rhs2(definition);
    switch (gimple_assign_rhs_code(definition)) {
    CASE_CONVERT:
        return INTEGRAL_TYPE_P(TREE_TYPE(a)) && add_bytes(a, factor, sum);
    case NEGATE_EXPR:
        return add_bytes(a, -factor, sum);
    case PLUS_EXPR:
        return add_bytes(a, factor, sum) && add_bytes(b, factor, sum);
    case MINUS_EXPR:
        return add_bytes(a, factor, sum) && add_bytes(b, -factor, sum);
    case MULT_EXPR:
        return TREE_CODE(b) == INTEGER_CST && add_bytes(a, reduced(factor * reduced(int_cst_value(b))), sum);
    default:
        return false;
    }
}

bool remainder_finder::follow_reference(tree reference, HOST_WIDE_INT added) {
    if (TREE_CODE(reference) == MEM_REF)
        return follow_pointer(TREE_OPERAND(reference, 0), added + int_cst_value(TREE_OPERAND(reference, 1)));
    if (TREE_CODE(reference) == COMPONENT_REF)
        return add_bytes(byte_position(TREE_OPERAND(reference, 1)), 1, &added) &&
               follow_reference(TREE_OPERAND(reference, 0), added);
    return TREE_CODE(reference) == ARRAY_REF && reduced(int_size_in_bytes(TREE_TYPE(reference))) == 0 &&
           follow_reference(TREE_OPERAND(reference, 0), added);
}

bool remainder_finder::follow_pointer(tree pointer, HOST_WIDE_INT added) {
    added = reduced(added);
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return follow_reference(TREE_OPERAND(pointer, 0), added);
    if (TREE_CODE(pointer) != SSA_NAME)
        return false;
    if (HOST_WIDE_INT *earlier = seen.get(pointer))
        return *earlier == added;
    seen.put(pointer, added);
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    if (SSA_NAME_IS_DEFAULT_DEF(pointer) || is_note(definition, NOTE_ROW)) {
        bool agrees = found < 0 || found == added;
        found = added;
        return agrees;
    }
    for (const origin_step &step : origins_of(definition)) {
        HOST_WIDE_INT moved = added;
        bool is_known = step.kind == ORIGIN_MOVED ? add_bytes(step.offset, 1, &moved) : step.kind == ORIGIN_SAME;
        if (!is_known || !follow_pointer(step.operand, moved))
            return false;
    }
    return true;
}

bool find_spacing(tree reference, tree type, spacing *found) {
    HOST_WIDE_INT size = int_size_in_bytes(type);
    if (!IN_RANGE(size, 1, INT_MAX))
        return false;
    remainder_finder finder(gcd(size, period_of(type)));
    if (finder.stride % POINTER_SIZE_UNITS != 0 || !finder.follow_reference(reference, 0) || finder.found < 0)
        return false;
    *found = {.offset = finder.found, .stride = finder.stride};
    return true;
}
