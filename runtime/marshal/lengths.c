#include "marshal/lengths.h"

#include <inttypes.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "marshal/wire.h"

/* Behind a null pointer there is nothing to count. */
static int64_t load(int64_t address, int64_t bytes) {
    uint64_t value = 0;
    if (!is_no_address((uint64_t)address))
        memcpy(&value, (void *)(uintptr_t)address, (size_t)bytes);
    return (int64_t)value;
}

static bool combine(uint64_t kind, int64_t *left, int64_t right) {
    bool divides = right != 0 && (right != -1 || *left != INT64_MIN), shifts = right >= 0 && right < 63;
    switch (kind) {
    case SPAR_TERM_ADD:
        return !__builtin_add_overflow(*left, right, left);
    case SPAR_TERM_SUBTRACT:
        return !__builtin_sub_overflow(*left, right, left);
    case SPAR_TERM_MULTIPLY:
        return !__builtin_mul_overflow(*left, right, left);
    case SPAR_TERM_DIVIDE:
        return divides && (*left /= right, true);
    case SPAR_TERM_REMAINDER:
        return divides && (*left %= right, true);
    case SPAR_TERM_SHIFT_LEFT:
        return shifts && !__builtin_mul_overflow(*left, INT64_C(1) << right, left);
    case SPAR_TERM_SHIFT_RIGHT:
        return shifts && (*left >>= right, true);
    case SPAR_TERM_AND:
        return *left &= right, true;
    case SPAR_TERM_MIN:
        return *left = *left < right ? *left : right, true;
    case SPAR_TERM_MAX:
        return *left = *left > right ? *left : right, true;
    default:
        return false;
    }
}

bool evaluate(const struct spar_term *terms, const struct scope *scope, int64_t *result) {
    int64_t stack[SPAR_DEEPEST_LENGTH + 1], *top = stack;
    *top = 0;
    for (const struct spar_term *term = terms; term->kind != SPAR_TERM_END; term++) {
        int64_t operand = term->operand;
        switch (term->kind) {
        case SPAR_TERM_NUMBER:
            *++top = operand;
            break;
        case SPAR_TERM_HOLDER:
            *++top = (intptr_t)scope->holder + operand;
            break;
        case SPAR_TERM_FRAME:
            *++top = (intptr_t)scope->frame + operand;
            break;
        case SPAR_TERM_CONTEXT:
            *++top = (intptr_t)scope->context + operand;
            break;
        case SPAR_TERM_LOAD:
            *top = load(*top, operand);
            break;
        case SPAR_TERM_SIGNED:
            *top = (int64_t)((uint64_t)*top << (64 - operand)) >> (64 - operand);
            break;
        default:
            top--;
            if (!combine(term->kind, top, top[1]))
                return false;
        }
    }
    *result = *top;
    return true;
}

size_t slot_count(const struct spar_slot *slot, const struct scope *scope) {
    int64_t count = 0, bytes;
    bool has_value = evaluate(slot->count, scope, &count);
    bool fits = !__builtin_mul_overflow(count, slot->element->size, &bytes) && bytes <= MOST_BYTES;
    if (has_value && count >= 0 && fits)
        return (size_t)count;
    if (slot->flags & SPAR_SLOT_AT_MOST)
        return has_value && count > 0 ? MOST_BYTES / slot->element->size : 0;
    if (!has_value)
        fatal("the spar_len of '%s' overflows or divides by zero; correct the values that it names", slot->name);
    fatal("the spar_len of '%s' is %" PRId64 ", which %s; correct the values that it names", slot->name, count,
          count < 0 ? "is negative" : "overflows the address space");
}

size_t element_bytes(const struct spar_type *type, char *start, const struct scope *scope) {
    const struct spar_slot *last = type->slot_count ? &type->slots[type->slot_count - 1] : NULL;
    if (!last || last->kind != SPAR_SLOT_INLINE || last->bound)
        return type->size;
    size_t count = slot_count(last, &(struct scope){start, scope->frame, scope->context});
    return larger(type->size, last->offset + count * last->element->size);
}
