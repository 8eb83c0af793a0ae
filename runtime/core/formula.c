#include "core/formula.h"

#include <assert.h>
#include <string.h>

#include "core/sizes.h"

/* The usual sizes are spelled out, so that their copies need no call. */
static int64_t load(int64_t address, int64_t bytes) {
    const void *place = (const void *)(uintptr_t)address;
    uint64_t value = 0;
    if (is_no_address((uint64_t)address))
        return 0;
    if (bytes == sizeof(uint32_t))
        memcpy(&value, place, sizeof(uint32_t));
    else if (bytes == sizeof(uint64_t))
        memcpy(&value, place, sizeof(uint64_t));
    else
        memcpy(&value, place, (size_t)bytes);
    return (int64_t)value;
}

static bool wrap(int64_t value, int64_t bits, bool is_signed, int64_t *result) {
    *result = is_signed ? sign_extended(value, bits) : (int64_t)((uint64_t)value << (64 - bits) >> (64 - bits));
    return is_signed || *result >= 0;
}

static bool evaluate_binary(int64_t operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case SPAR_ADD:
        return !__builtin_add_overflow(a, b, result);
    case SPAR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case SPAR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case SPAR_DIVIDE:
        if (b == 0 || (b == -1 && a == INT64_MIN))
            return false;
        *result = a / b;
        return true;
    case SPAR_SHIFT_LEFT:
        return b >= 0 && b < 63 && !__builtin_mul_overflow(a, INT64_C(1) << b, result);
    case SPAR_SHIFT_RIGHT:
        if (b < 0 || b >= 63)
            return false;
        *result = a >> b;
        return true;
    case SPAR_MASK:
        *result = a & b;
        return true;
    case SPAR_LESS:
        *result = a < b;
        return true;
    default:
        assert(operation == SPAR_EQUAL);
        *result = a == b;
        return true;
    }
}

bool evaluate_formulas(const struct spar_formula *formulas, size_t count, const int64_t *arguments, int64_t *values) {
    size_t i = 0;
    do {
        const struct spar_formula *formula = &formulas[i];
        switch (formula->operation) {
        case SPAR_CONSTANT:
        case SPAR_ADDRESS:
            values[i] = formula->a;
            break;
        case SPAR_ARGUMENT:
            values[i] = arguments[formula->a];
            break;
        case SPAR_LOAD:
            values[i] = load((int64_t)((uint64_t)values[formula->a] + (uint64_t)formula->b), formula->c);
            break;
        case SPAR_WRAP:
            if (!wrap(values[formula->a], formula->b, formula->c, &values[i]))
                return false;
            break;
        case SPAR_SELECT:
            values[i] = values[values[formula->a] ? formula->b : formula->c];
            break;
        default:
            if (!evaluate_binary(formula->operation, values[formula->a], values[formula->b], &values[i]))
                return false;
        }
    } while (++i < count);

    return true;
}
