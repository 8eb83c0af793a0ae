#include "gcc-compat.h"

#include "effects/bits.h"

tree variable_and_bits(tree reference, byte_range *bits, bool *is_exact) {
    poly_int64 offset, size, most;
    bool is_reversed;
    tree base = get_ref_base_and_extent(reference, &offset, &size, &most, &is_reversed);
    if (!DECL_P(base) || !DECL_SIZE(base) || !tree_fits_shwi_p(DECL_SIZE(base)))
        return NULL_TREE;
    HOST_WIDE_INT all = tree_to_shwi(DECL_SIZE(base)), low, length;
    bool is_bounded =
        offset.is_constant(&low) && most.is_constant(&length) && low >= 0 && length >= 0 && low + length <= all;
    *bits = is_bounded ? byte_range{.low = low, .high = low + length} : byte_range{.low = 0, .high = all};
    *is_exact = is_bounded && known_eq(size, most);
    return base;
}

void set_value_bits(bitmap set, const_tree type, HOST_WIDE_INT start) {
    HOST_WIDE_INT size = int_size_in_bytes(type) * BITS_PER_UNIT;
    if (TREE_CODE(type) == ARRAY_TYPE) {
        HOST_WIDE_INT step = int_size_in_bytes(TREE_TYPE(type)) * BITS_PER_UNIT;
        for (HOST_WIDE_INT at = 0; step > 0 && at < size; at += step)
            set_value_bits(set, TREE_TYPE(type), start + at);
    } else if (RECORD_OR_UNION_TYPE_P(type)) {
        for (tree field : fields_of(type)) {
            if (!DECL_BIT_FIELD_TYPE(field))
                set_value_bits(set, TREE_TYPE(field), start + int_bit_position(field));
            else if (DECL_NAME(field))
                bitmap_set_range(set, start + int_bit_position(field), tree_to_shwi(DECL_SIZE(field)));
        }
    } else if (size > 0) {
        bitmap_set_range(set, start, size);
    }
}
