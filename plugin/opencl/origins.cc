/* What each pointer derives from.  OpenCL 1.2 has no generic pointers, so this decides its address space.  */
#include "gcc-compat.h"

#include "effects/origins.h"
#include "opencl/writer.h"

namespace opencl {

static void add_parameter_origins(writer &w, tree parameter, bitmap origins) {
    for (unsigned i = 0; i < w.plan.arguments.length(); i++) {
        if (w.plan.arguments[i].parameter != parameter)
            continue;
        origin source = w.plan.arguments[i].passing == SPAR_PASS_POINTER ? FROM_GLOBAL : FROM_ELSEWHERE;
        for (const kernel_storage &storage : w.plan.storage)
            if (storage.argument == int(i) && storage_kind(w.plan, storage) == SPAR_FOLDED)
                source = FROM_PRIVATE;
        bitmap_set_bit(origins, source);
        bitmap_set_bit(origins, FROM_ARGUMENT + i);
    }
}

/* A null pointer has no origin, and so goes with any other.  */
static void trace_origins(writer &w, tree pointer, bitmap origins) {
    pointer_trace trace(pointer);
    for (tree root : trace.roots)
        add_parameter_origins(w, root, origins);
    for (tree declaration : trace.objects)
        bitmap_set_bit(origins, object_origin(w, declaration));
    if (trace.untraced)
        bitmap_set_bit(origins, FROM_ELSEWHERE);
}

void find_origins(writer &w) {
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME (version, name, cfun) {
        if (!POINTER_TYPE_P(TREE_TYPE(name)) || w.names[version].origins)
            continue;
        w.names[version].origins = BITMAP_ALLOC(NULL);
        if (SSA_NAME_DEF_STMT(name))
            trace_origins(w, name, w.names[version].origins);
    }
}

void add_origins(writer &w, tree pointer, bitmap origins) {
    if (TREE_CODE(pointer) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(pointer)))
        bitmap_ior_into(origins, w.names[SSA_NAME_VERSION(pointer)].origins);
    else
        trace_origins(w, pointer, origins);
}

bool may_derive_from(writer &w, tree pointer, origin source) {
    auto_bitmap origins;
    add_origins(w, pointer, origins);
    return bitmap_bit_p(origins, source);
}

bool has_one_space(writer &w, tree pointer) {
    unsigned spaces = 0;
    for (origin source : {FROM_GLOBAL, FROM_PRIVATE, FROM_LOCAL, FROM_CONSTANT})
        spaces += may_derive_from(w, pointer, source);
    return spaces <= 1 && !may_derive_from(w, pointer, FROM_ELSEWHERE);
}

const char *address_space(writer &w, tree pointer) {
    const char *given = NULL;
    for (unsigned i = 0; i < w.spaces.length(); i++) {
        if (!may_derive_from(w, pointer, origin(FROM_ARGUMENT + i)))
            continue;
        if (given)
            impossible_pointer(w, "choose between two of the pointers that it is given");
        given = w.spaces[i];
    }
    if (may_derive_from(w, pointer, FROM_ELSEWHERE))
        impossible_pointer(w, "follow a pointer that was loaded from memory or made from an integer");
    else if (!has_one_space(w, pointer))
        impossible_pointer(w, "use one pointer for both a work-group's arrays or a reduction, and other memory");
    if (given)
        return given;
    return may_derive_from(w, pointer, FROM_PRIVATE)    ? "__private"
           : may_derive_from(w, pointer, FROM_LOCAL)    ? "__local"
           : may_derive_from(w, pointer, FROM_CONSTANT) ? "__constant"
                                                        : "__global";
}

} // namespace opencl
