/* Loads and stores.  Every access is a byte pointer plus an offset, through a may_alias type: GIMPLE has already turned
   members into offsets and punned loads, and this way the layout is the host's.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

/* BITS bits, at a constant and a variable distance from BASE.  */
struct reference_parts {
    tree base, variable_bytes;
    HOST_WIDE_INT bytes, first_bit, bits;
};

static reference_parts take_apart(writer &w, tree reference) {
    poly_int64 size, position;
    machine_mode mode;
    int is_unsigned = 0, reversed = 0, is_volatile = 0;
    reference_parts parts = {};
    parts.base = get_inner_reference(reference, &size, &position, &parts.variable_bytes, &mode, &is_unsigned, &reversed,
                                     &is_volatile);
    if (reversed)
        impossible(w, "use scalar_storage_order");
    parts.bits = size.coeffs[0];
    parts.bytes = position.coeffs[0] >> LOG2_BITS_PER_UNIT;
    parts.first_bit = position.coeffs[0] & (BITS_PER_UNIT - 1);
    if (TREE_CODE(parts.base) == MEM_REF)
        parts.bytes += int_cst_value(TREE_OPERAND(parts.base, 1));
    return parts;
}

static const char *address(writer &w, const reference_parts &parts, view wanted) {
    const char *sum = TREE_CODE(parts.base) == MEM_REF ? operand(w, TREE_OPERAND(parts.base, 0), wanted)
                                                       : object_address(w, parts.base, wanted);
    if (parts.variable_bytes)
        sum = format("%s + (long)%s", tight(sum), tight(operand(w, parts.variable_bytes)));
    return parts.bytes ? format("%s + %lld", tight(sum), (long long)parts.bytes) : sum;
}

const char *address_of(writer &w, tree reference, view wanted) {
    if (TREE_CODE(reference) == FUNCTION_DECL || TREE_CODE(reference) == LABEL_DECL)
        return object_address(w, reference, wanted);
    return address(w, take_apart(w, reference), wanted);
}

static const char *accessed_space(writer &w, tree pointer, bool written) {
    add_origins(w, pointer, written ? w.written_origins : w.read_origins);
    w.writes_common |= written && !may_derive_from(w, pointer, FROM_PRIVATE);
    if (written && may_derive_from(w, pointer, FROM_CONSTANT))
        impossible(w, "write to a string or a constant table");
    return address_space(w, pointer);
}

memory_place pointed_at(writer &w, tree pointer, bool written) {
    return {.space = accessed_space(w, pointer, written),
            .pointer = operand(w, pointer, PLACE),
            .alignment = get_pointer_alignment(pointer) / BITS_PER_UNIT};
}

static memory_place place_of(writer &w, tree reference, const reference_parts &parts, bool written) {
    if (TREE_CODE(parts.base) != MEM_REF && object_origin(w, parts.base) == FROM_ELSEWHERE)
        object_address(w, parts.base, PLACE); /* which refuses it by its name */
    tree pointer =
        TREE_CODE(parts.base) == MEM_REF ? TREE_OPERAND(parts.base, 0) : build1(ADDR_EXPR, ptr_type_node, parts.base);
    const char *known = w.source ? w.source->place_of(reference) : NULL;
    return {.space = accessed_space(w, pointer, written),
            .pointer = known ? known : address(w, parts, PLACE),
            .alignment = get_object_alignment(reference) / BITS_PER_UNIT};
}

memory_place place_of(writer &w, tree reference, bool written) {
    return place_of(w, reference, take_apart(w, reference), written);
}

static const char *typed_pointer(const memory_place &place, const char *type, HOST_WIDE_INT size) {
    return format("(%s spar_%s%s *)%s", place.space, place.alignment < size && size > 1 ? "packed_" : "", type,
                  tight(place.pointer));
}

static const char *scalar_at(writer &w, const memory_place &place, tree type) {
    return format("*%s", typed_pointer(place, scalar_type(w, type), int_size_in_bytes(type)));
}

static bool is_bit_field(const reference_parts &parts, tree type) {
    return parts.first_bit || parts.bits != BITS_PER_UNIT * int_size_in_bytes(type);
}

/* Multiplies by 2 to the power of LEFT, which may be negative.  */
static const char *shifted(const char *value, HOST_WIDE_INT left) {
    return format("(ulong)%s %s %d", tight(value), left < 0 ? ">>" : "<<", (int)abs_hwi(left));
}

static const char *byte_at(const memory_place &place, int index) {
    return format("((%s uchar *)%s)[%d]", place.space, tight(place.pointer), index);
}

/* A bit-field is reached byte by byte, so that no byte beyond its own is touched.  */
static const char *load_bits(writer &w, const memory_place &place, const reference_parts &parts, tree type) {
    text bits;
    for (int i = 0; i * BITS_PER_UNIT < parts.first_bit + parts.bits; i++)
        bits.add("%s%s", i ? " | " : "", shifted(byte_at(place, i), i * BITS_PER_UNIT - parts.first_bit));
    return SCALAR_FLOAT_TYPE_P(type) ? from_bits(w, type, bits.string()) : narrowed(w, type, bits.string(), parts.bits);
}

static const char *store_bits(const memory_place &place, const reference_parts &parts, const char *value) {
    text out;
    HOST_WIDE_INT end = parts.first_bit + parts.bits;
    for (int i = 0, bit = 0; bit < end; i++, bit += BITS_PER_UNIT) {
        unsigned mask = (0xff << (i ? 0 : parts.first_bit)) & (0xff >> MAX(bit + BITS_PER_UNIT - end, 0));
        const char *byte = byte_at(place, i);
        out.add("%s%s = (%s & %#x) | (%s & %#x);", i ? " " : "", byte, byte, ~mask & 0xff,
                shifted(value, parts.first_bit - bit), mask);
    }
    return out.string();
}

static bool is_register(tree base) {
    return TREE_CODE(base) == SSA_NAME || TREE_CODE(base) == ADDR_EXPR ||
           (CONSTANT_CLASS_P(base) && TREE_CODE(base) != STRING_CST);
}

/* Some or all of a scalar's bits, seen as another type.  */
static const char *reinterpreted(writer &w, const reference_parts &parts, tree type) {
    const char *bits = bits_of(w, TREE_TYPE(parts.base), escaping_value(w, parts.base));
    HOST_WIDE_INT position = parts.bytes * BITS_PER_UNIT + parts.first_bit;
    if (parts.variable_bytes)
        return impossible(w, "index the bytes of a scalar");
    return from_bits(w, type, position ? shifted(bits, -position) : bits);
}

const char *load(writer &w, tree reference) {
    tree type = TREE_TYPE(reference);
    if (!DECL_P(reference) && !REFERENCE_CLASS_P(reference))
        return impossible(w, format("do the operation %s", get_tree_code_name(TREE_CODE(reference))));
    if (TREE_CODE(reference) == REALPART_EXPR || TREE_CODE(reference) == IMAGPART_EXPR) {
        tree whole = TREE_OPERAND(reference, 0);
        gcall *call = TREE_CODE(whole) == SSA_NAME ? dyn_cast<gcall *>(SSA_NAME_DEF_STMT(whole)) : NULL;
        if (const char *part = call ? call_part(w, call, TREE_CODE(reference) == REALPART_EXPR) : NULL)
            return part;
    }
    reference_parts parts = take_apart(w, reference);
    if (is_register(parts.base))
        return reinterpreted(w, parts, type);
    memory_place place = place_of(w, reference, parts, false);
    return is_bit_field(parts, type) ? load_bits(w, place, parts, type) : scalar_at(w, place, type);
}

const char *store(writer &w, tree reference, const char *value) {
    tree type = TREE_TYPE(reference);
    reference_parts parts = take_apart(w, reference);
    memory_place place = place_of(w, reference, parts, true);
    if (!is_bit_field(parts, type))
        return format("%s = %s;", scalar_at(w, place, type), value);
    place_of(w, reference, parts, false); /* the bits beside it are read */
    return store_bits(place, parts, bits_of(w, type, value));
}

/* The widest word that suits a size and an alignment.  */
static unsigned word_size(tree size, unsigned alignment) {
    return tree_fits_uhwi_p(size) ? least_bit_hwi(tree_to_uhwi(size) | MAX(alignment, 1) | 8) : 1;
}

static const char *word_count(writer &w, tree size, unsigned word) {
    if (tree_fits_uhwi_p(size))
        return format("%lluUL", (unsigned long long)tree_to_uhwi(size) / word);
    return tight(operand(w, size));
}

const char *copy_bytes(writer &w, const memory_place &to, const memory_place &from, tree size, bool may_overlap) {
    unsigned word = word_size(size, MIN(to.alignment, from.alignment));
    const char *type = unsigned_type(word), *count = word_count(w, size, word);
    const char *target = typed_pointer(to, type, word), *source = typed_pointer(from, type, word);
    const char *step = format("(%s)[word] = (%s)[word];", target, source);
    const char *forwards = format("for (ulong word = 0; word < %s; word++) %s", count, step);
    if (!may_overlap || strcmp(to.space, from.space) != 0)
        return forwards;
    return format("if (%s < %s) { %s } else { for (ulong word = %s; word-- > 0;) %s }", target, source, forwards, count,
                  step);
}

const char *fill_bytes(writer &w, const memory_place &to, const char *byte, tree size) {
    unsigned word = word_size(size, to.alignment);
    return format("for (ulong word = 0; word < %s; word++) (%s)[word] = (uchar)%s * 0x0101010101010101UL;",
                  word_count(w, size, word), typed_pointer(to, unsigned_type(word), word), tight(byte));
}

static const char *assign_aggregate(writer &w, tree to, tree from) {
    tree size = TYPE_SIZE_UNIT(TREE_TYPE(to));
    if (!size || !tree_fits_uhwi_p(size))
        return impossible(w, "copy a structure of variable size");
    memory_place target = place_of(w, to, true);
    if (TREE_CODE(from) == CONSTRUCTOR)
        return fill_bytes(w, target, "0", size);
    if (TREE_CODE(from) == VIEW_CONVERT_EXPR && is_register(TREE_OPERAND(from, 0))) {
        tree scalar = TREE_OPERAND(from, 0);
        return format("%s = %s;", scalar_at(w, target, TREE_TYPE(scalar)), escaping_value(w, scalar));
    }
    tree given = TYPE_SIZE_UNIT(TREE_TYPE(from));
    if (TREE_CODE(from) != STRING_CST || !tree_int_cst_lt(given, size))
        return copy_bytes(w, target, place_of(w, from, false), size, false);
    return format("%s %s", fill_bytes(w, target, "0", size),
                  copy_bytes(w, target, place_of(w, from, false), given, false));
}

const char *assign_memory(writer &w, tree to, tree from) {
    if (AGGREGATE_TYPE_P(TREE_TYPE(to)))
        return assign_aggregate(w, to, from);
    return store(w, to, escaping_value(w, from));
}

} // namespace opencl
