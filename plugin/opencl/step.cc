/* Writes one iteration as an OpenCL function.  */
#include "gcc-compat.h"

#include "emit/reductions.h"
#include "opencl/step.h"

namespace opencl {

writer::writer(const kernel_plan &plan, bool checking) : plan(plan), checking(checking) {
    names.safe_grow_cleared(num_ssa_names);
}

writer::~writer() {
    for (ssa_state &name : names)
        BITMAP_FREE(name.origins);
    release_texts();
}

/* GCC contracts by default where the host has FMA, so only a user's own flag counts.  */
static bool may_contract() {
    if (global_options_set.x_flag_fp_contract_mode)
        return flag_fp_contract_mode == FP_CONTRACT_FAST;
    return flag_unsafe_math_optimizations;
}

void print_requirements(const writer &w, text &out) {
    if (w.uses_double)
        out.add("#ifndef cl_khr_fp64\n#error the device has no double precision\n#endif\n");
    if (w.uses_float && !flag_unsafe_math_optimizations)
        out.add("#ifdef SPAR_INEXACT_FLOAT\n#error the device does not round float as the host does, "
                "which only -ffast-math allows\n#endif\n");
    if (w.uses_long_atomics)
        for (const char *kind : {"base", "extended"})
            out.add("#ifndef cl_khr_int64_%s_atomics\n#error the device has no 64-bit atomic operations\n#endif\n"
                    "#pragma OPENCL EXTENSION cl_khr_int64_%s_atomics : enable\n",
                    kind, kind);
    out.add("#pragma OPENCL FP_CONTRACT %s\n", may_contract() ? "ON" : "OFF");
}

static bool is_chosen(const writer &w, unsigned index) {
    for (const ssa_state &name : w.names)
        if (name.wanted[PLACE] && bitmap_bit_p(name.origins, FROM_ARGUMENT + index))
            for (unsigned other = 0; other < w.plan.arguments.length(); other++)
                if (other != index && bitmap_bit_p(name.origins, FROM_ARGUMENT + other))
                    return true;
    return false;
}

static bool joins_values(const gimple *definition) {
    if (is_a<const gphi *>(definition))
        return gimple_phi_num_args(definition) > 1;
    tree_code code = is_gimple_assign(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
    return code == COND_EXPR || code == MIN_EXPR || code == MAX_EXPR;
}

static bool is_joined(const writer &w, unsigned index) {
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME (version, name, cfun) {
        bitmap origins = w.names[version].origins;
        if (origins && bitmap_bit_p(origins, FROM_ARGUMENT + index) && joins_values(SSA_NAME_DEF_STMT(name)))
            return true;
    }
    return false;
}

static step_argument describe_argument(writer &w, unsigned index, text &parameters) {
    const kernel_argument &argument = w.plan.arguments[index];
    if (argument.passing == SPAR_PASS_NOTHING)
        return {};
    const char *name = declaration_name(w, argument.parameter), *type = scalar_type(w, TREE_TYPE(argument.parameter));
    bool is_pointer = argument.passing == SPAR_PASS_POINTER;
    const char *space = "__global";
    for (const kernel_storage &storage : w.plan.storage)
        if (storage.argument == int(index) && storage_kind(w.plan, storage) == SPAR_FOLDED)
            space = "__private";
    parameters.add(",\n    %s%s %s%s", is_pointer ? format("%s uchar *%s, ", space, name) : "", type, name,
                   is_pointer ? "host" : "");
    return {.name = xstrdup(name),
            .type = type,
            .is_pointer = is_pointer,
            .is_read = bitmap_bit_p(w.read_origins, FROM_ARGUMENT + index) &&
                       (argument.source != SPAR_FROM_STORAGE || strcmp(space, "__global") == 0),
            .is_written =
                argument.source == SPAR_FROM_STORAGE || bitmap_bit_p(w.written_origins, FROM_ARGUMENT + index),
            .is_chosen = is_chosen(w, index),
            .is_joined = is_joined(w, index)};
}

/* The parts of a complex sum are added up separately.  */
static tree folded_type(writer &w, const kernel_storage &storage) {
    if (TREE_CODE(storage.scalar) != COMPLEX_TYPE)
        return storage.scalar;
    if (storage.operation != PLUS_EXPR)
        impossible(w, "reduce a complex product; reduce a struct with a function that merges two");
    return TREE_TYPE(storage.scalar);
}

static step_storage describe_storage(writer &w, const kernel_storage &storage) {
    step_storage described = {.argument = storage.argument,
                              .original = storage.original,
                              .kind = storage_kind(w.plan, storage),
                              .size = storage.size,
                              .scalar = NULL,
                              .identity = NULL,
                              .combination = NULL,
                              .scalar_size = 1};
    if (storage.operation == CALL_EXPR) {
        described.scalar = "uchar";
        described.identity = "0";
    } else if (storage.copy >= 0) {
        tree type = folded_type(w, storage);
        described.scalar = scalar_type(w, type);
        described.scalar_size = int_size_in_bytes(type);
        if (w.failed)
            return described;
        described.identity = xstrdup(constant(w, identity_of(storage.operation, type)));
        described.combination = xstrdup(combination(w, storage.operation, type));
    }
    return described;
}

void step_parts::add_parameter(const char *type, const char *name) {
    extra_parameters.add(",\n    %s%s", type, name);
    extra_arguments.add(", %s", name);
}

void step_parts::add_local(const char *type, const char *name, const char *length) {
    locals.add("    __local %s %s[%s] __attribute__((aligned(16)));\n", type, name, length);
    add_parameter(format("__local %s *", type), name);
}

static void describe_group(writer &w, written_step *step, step_parts &parts) {
    declare_objects(w, FROM_LOCAL, parts.locals);
    for (const object &each : w.objects)
        if (object_origin(w, each.declaration) == FROM_LOCAL)
            parts.add_parameter("__local uchar *", each.name);
    if (w.plan.members) {
        parts.add_parameter("uint ", "member");
        parts.add_parameter("uint ", "members");
    }
    if (w.plan.members && w.uses_room)
        parts.add_parameter("__local ulong *", "room");
    step->members = w.plan.members;
    step->uses_room = w.uses_room;
    step->local_objects = xstrdup(parts.locals.string());
    step->extra_arguments = xstrdup(parts.extra_arguments.string());
}

written_step *finish_step(writer &w, written_step *step, step_parts &parts) {
    if (w.failed)
        return NULL;
    text parameters, objects, out;
    for (unsigned i = 0; i < w.plan.arguments.length(); i++)
        step->arguments.safe_push(describe_argument(w, i, parameters));
    for (const kernel_storage &storage : w.plan.storage)
        step->storage.safe_push(describe_storage(w, storage));
    describe_group(w, step, parts);
    declare_objects(w, FROM_PRIVATE, objects);
    expanded_location where = expand_location(w.plan.location);
    step->line = xstrdup(where.file && where.line > 0 ? format("#line %d %s\n", where.line, quoted(where.file)) : "");
    out.add("\n%s", parts.macros.string());
    print_requirements(w, out);
    declare_objects(w, FROM_CONSTANT, out);
    out.add("%s__attribute__((always_inline)) static void %s_step(%s%s%s)\n{\n%s%s}\n", step->line, step->name,
            parts.counters.string(), parameters.string(), parts.extra_parameters.string(), objects.string(),
            parts.body.string());
    step->uses_floats = w.uses_float || w.uses_double || w.has_imports;
    step->text = xstrdup(out.string());
    if (w.failed)
        return NULL;
    add_to_file(step->text);
    return step;
}

} // namespace opencl

using namespace opencl;

bool check_kernel(const kernel_plan &plan) {
    writer w(plan, true);
    translate_body(w);
    return !w.failed;
}

const written_step *write_step(const kernel_plan &plan) {
    static unsigned steps;
    writer w(plan, false);
    written_step *step = new written_step();
    w.step_name = step->name = xstrdup(format("%s_loop%u", safe_identifier(plan.function_name), ++steps));
    step->dimensions = plan.dimensions;
    step->is_short = is_short_body();
    step->is_straight = is_straight_body();
    translate_body(w);
    step_parts parts;
    for (unsigned d = 0; d < plan.dimensions; d++)
        parts.counters.add("%s%s %s", d ? ", " : "", scalar_type(w, TREE_TYPE(plan.counters[d])),
                           declaration_name(w, plan.counters[d]));
    if (!w.failed)
        print_body(w, parts.body);
    return finish_step(w, step, parts);
}
