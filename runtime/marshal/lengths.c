#include "marshal/lengths.h"

#include <inttypes.h>

#include "core/fatal.h"
#include "core/formula.h"
#include "core/sizes.h"
#include "marshal/wire.h"

bool evaluate_length(const struct spar_length *length, const struct scope *scope, int64_t *result) {
    /* Most are a variable's offset in its frame. */
    if (length->formula_count == 1 && length->formulas[0].operation == SPAR_CONSTANT) {
        *result = length->formulas[0].a;
        return true;
    }
    const int64_t arguments[SPAR_LENGTH_ARGUMENTS] = {[SPAR_LENGTH_HOLDER] = (intptr_t)scope->holder,
                                                      [SPAR_LENGTH_FRAME] = (intptr_t)scope->frame,
                                                      [SPAR_LENGTH_CONTEXT] = (intptr_t)scope->context};
    int64_t values[length->formula_count];
    if (!evaluate_formulas(length->formulas, length->formula_count, arguments, values))
        return false;
    *result = values[length->formula_count - 1];
    return true;
}

size_t slot_count(const struct spar_slot *slot, const struct scope *scope) {
    int64_t count = 0, bytes;
    bool has_value = evaluate_length(slot->count, scope, &count);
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

bool is_flexible(const struct spar_type *type) {
    const struct spar_slot *last = type->slot_count ? &type->slots[type->slot_count - 1] : NULL;
    return last && last->kind == SPAR_SLOT_INLINE && !last->bound;
}

size_t element_bytes(const struct spar_type *type, char *start, const struct scope *scope) {
    if (!is_flexible(type))
        return type->size;
    const struct spar_slot *last = &type->slots[type->slot_count - 1];
    size_t count = slot_count(last, &(struct scope){.holder = start, .frame = scope->frame, .context = scope->context});
    return larger(type->size, last->offset + count * last->element->size);
}
