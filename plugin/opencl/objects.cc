/* Local variables that live in memory, constant tables and strings.  Each is an array of bytes in the host's layout.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

/* What OpenCL 1.2 promises of every device's __constant memory, and what NVIDIA allows a work-item.  */
enum { MOST_CONSTANT_BYTES = 64 << 10, MOST_PRIVATE_BYTES = 511 << 10 };

origin object_origin(const writer &w, tree declaration) {
    if (TREE_CODE(declaration) == STRING_CST)
        return FROM_CONSTANT;
    if (TREE_CODE(declaration) == PARM_DECL || TREE_CODE(declaration) == RESULT_DECL)
        return FROM_PRIVATE;
    if (!VAR_P(declaration))
        return FROM_ELSEWHERE;
    if (!is_global_var(declaration))
        return w.plan.common_objects.contains(declaration) ? FROM_LOCAL : FROM_PRIVATE;
    return is_constant_table(declaration) ? FROM_CONSTANT : FROM_ELSEWHERE;
}

static HOST_WIDE_INT object_size(tree declaration) {
    tree size = DECL_P(declaration) ? DECL_SIZE_UNIT(declaration) : TYPE_SIZE_UNIT(TREE_TYPE(declaration));
    return size && tree_fits_shwi_p(size) ? tree_to_shwi(size) : -1;
}

static void check_room(writer &w, origin kind) {
    HOST_WIDE_INT total = 0;
    for (const object &each : w.objects)
        if (object_origin(w, each.declaration) == kind)
            total += object_size(each.declaration);
    if (kind == FROM_CONSTANT && total > MOST_CONSTANT_BYTES)
        impossible_pointer(w, "have more than 64 KiB of constant tables");
    if (kind == FROM_PRIVATE && total > MOST_PRIVATE_BYTES)
        impossible(w, "have more than 511 KiB of local variables");
}

static unsigned object_number(writer &w, tree declaration) {
    for (unsigned i = 0; i < w.objects.length(); i++)
        if (w.objects[i].declaration == declaration)
            return i;
    /* A constant stands outside any function.  */
    const char *name = declaration_name(w, declaration);
    w.objects.safe_push(
        {.declaration = declaration,
         .name = object_origin(w, declaration) == FROM_CONSTANT ? format("%s_%s", w.step_name, name) : name});
    check_room(w, object_origin(w, declaration));
    return w.objects.length() - 1;
}

/* These objects have no host address, so each gets a value that no pointer of the host's can equal.  */
const char *object_address(writer &w, tree declaration, view wanted) {
    if (object_origin(w, declaration) == FROM_ELSEWHERE)
        return impossible_pointer(w, TREE_CODE(declaration) == LABEL_DECL
                                         ? "take the address of a label"
                                         : format("use %s, which is global", name_of(declaration)));
    if (object_size(declaration) < 0)
        return impossible(w, "have a variable-length array");
    unsigned number = object_number(w, declaration);
    return wanted == PLACE ? w.objects[number].name : format("0x4%07x00000000UL", number);
}

static bool encode(tree declaration, unsigned char *bytes, int size) {
    if (TREE_CODE(declaration) == STRING_CST) {
        memcpy(bytes, TREE_STRING_POINTER(declaration), MIN(size, TREE_STRING_LENGTH(declaration)));
        return true;
    }
    tree initial = DECL_INITIAL(declaration);
    return !initial || initializer_zerop(initial) || native_encode_initializer(initial, bytes, size) == size;
}

static void print_initializer(writer &w, text &out, tree declaration, int size) {
    auto_vec<unsigned char> bytes;
    bytes.safe_grow_cleared(size);
    if (!encode(declaration, bytes.address(), size))
        impossible(w, format("hold the initializer of the table %s", declaration_name(w, declaration)));
    out.add(" = {");
    for (int i = 0; i < size; i++)
        out.add("%s%u,", i % 24 ? " " : "\n        ", bytes[i]);
    out.add("}");
}

/* An atomic operation on a byte works on the word around it.  */
void declare_objects(writer &w, origin kind, text &out) {
    for (const object &each : w.objects) {
        if (object_origin(w, each.declaration) != kind)
            continue;
        unsigned word = kind == FROM_LOCAL ? sizeof(uint32_t) : 1;
        int size = ROUND_UP(MAX(object_size(each.declaration), 1), word);
        out.add("%suchar %s[%d] __attribute__((aligned(%u)))",
                kind == FROM_CONSTANT ? "__constant "
                : kind == FROM_LOCAL  ? "    __local "
                                      : "    ",
                each.name, size, MAX(get_object_alignment(each.declaration) / BITS_PER_UNIT, word));
        if (kind == FROM_CONSTANT)
            print_initializer(w, out, each.declaration, size);
        out.add(";\n");
    }
}

} // namespace opencl
