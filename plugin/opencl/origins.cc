/* What each pointer derives from.  OpenCL 1.2 has no generic pointers, so this decides its address space.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

static void add_address_origins(writer &w, tree reference, bitmap origins) {
    while (handled_component_p(reference))
        reference = TREE_OPERAND(reference, 0);
    if (TREE_CODE(reference) == MEM_REF)
        add_origins(w, TREE_OPERAND(reference, 0), origins);
    else
        bitmap_set_bit(origins, object_origin(w, reference));
}

/* A null pointer has no origin, and so goes with any other.  */
void add_origins(writer &w, tree pointer, bitmap origins) {
    if (TREE_CODE(pointer) == ADDR_EXPR)
        add_address_origins(w, TREE_OPERAND(pointer, 0), origins);
    else if (TREE_CODE(pointer) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(pointer)))
        bitmap_ior_into(origins, w.names[SSA_NAME_VERSION(pointer)].origins);
    else if (!integer_zerop(pointer))
        bitmap_set_bit(origins, FROM_ELSEWHERE);
}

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

static void add_assignment_origins(writer &w, gassign *assignment, bitmap origins) {
    switch (gimple_assign_rhs_code(assignment)) {
    case COND_EXPR:
        add_origins(w, gimple_assign_rhs2(assignment), origins);
        add_origins(w, gimple_assign_rhs3(assignment), origins);
        break;
    case MIN_EXPR:
    case MAX_EXPR:
        add_origins(w, gimple_assign_rhs1(assignment), origins);
        add_origins(w, gimple_assign_rhs2(assignment), origins);
        break;
    case BIT_AND_EXPR:
        bitmap_set_bit(origins, FROM_ELSEWHERE);
        break;
    default:
        add_origins(w, gimple_assign_rhs1(assignment), origins);
    }
}

static void add_definition_origins(writer &w, tree name, bitmap origins) {
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (SSA_NAME_IS_DEFAULT_DEF(name)) {
        add_parameter_origins(w, SSA_NAME_VAR(name), origins);
    } else if (gphi *phi = dyn_cast<gphi *>(definition)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            add_origins(w, gimple_phi_arg_def(phi, i), origins);
    } else if (gassign *assignment = dyn_cast<gassign *>(definition)) {
        add_assignment_origins(w, assignment, origins);
    } else if (tree same = is_gimple_call(definition) ? returned_argument(as_a<gcall *>(definition)) : NULL_TREE) {
        add_origins(w, same, origins);
    } else {
        bitmap_set_bit(origins, FROM_ELSEWHERE);
    }
}

void find_origins(writer &w) {
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME (version, name, cfun)
        if (POINTER_TYPE_P(TREE_TYPE(name)))
            w.names[version].origins = BITMAP_ALLOC(NULL);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_SSA_NAME (version, name, cfun) {
            if (!w.names[version].origins || !SSA_NAME_DEF_STMT(name))
                continue;
            auto_bitmap found;
            add_definition_origins(w, name, found);
            changed |= bitmap_ior_into(w.names[version].origins, found);
        }
    }
}

bool may_derive_from(writer &w, tree pointer, origin source) {
    auto_bitmap origins;
    add_origins(w, pointer, origins);
    return bitmap_bit_p(origins, source);
}

const char *address_space(writer &w, tree pointer) {
    bool in_global = may_derive_from(w, pointer, FROM_GLOBAL), in_private = may_derive_from(w, pointer, FROM_PRIVATE),
         in_local = may_derive_from(w, pointer, FROM_LOCAL), in_constant = may_derive_from(w, pointer, FROM_CONSTANT);
    if (may_derive_from(w, pointer, FROM_ELSEWHERE))
        impossible_pointer(w, "follow a pointer that was loaded from memory or made from an integer");
    else if (in_global + in_private + in_local + in_constant > 1)
        impossible_pointer(w, "use one pointer for both a work-group's arrays or a reduction, and other memory");
    return in_private ? "__private" : in_local ? "__local" : in_constant ? "__constant" : "__global";
}

} // namespace opencl
