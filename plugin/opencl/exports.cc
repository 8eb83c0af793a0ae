/* Offers a file's public functions to the kernels of other files; see spar/abi-imports.h.  */
#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/twin-symbols.h"
#include "loop/plan/plan.h"
#include "opencl/opencl.h"
#include "opencl/step.h"

namespace opencl {

namespace {

struct export_writer {
    writer &w;
    text name = {}, parameters = {}, start = {};
    unsigned pointers = 0;

    const char *next_space() {
        name.add("%c%c", SPAR_SPACE_OF, 'a' + pointers);
        return format("SPAR_SPACE_%c%c", SPAR_SPACE_OF, 'a' + pointers++);
    }
    void add_parameter(tree parameter);
    const char *write(tree function);
};

void export_writer::add_parameter(tree parameter) {
    tree type = TREE_TYPE(parameter);
    const char *own = declaration_name(w, parameter);
    if (AGGREGATE_TYPE_P(type)) {
        memory_place given = {
            .space = next_space(), .pointer = format("%sgiven", own), .alignment = TYPE_ALIGN_UNIT(type)};
        parameters.add(", %s uchar *%s", given.space, given.pointer);
        start.add("    %s\n", copy_bytes(w, place_of(w, parameter, true), given, TYPE_SIZE_UNIT(type), false));
        return;
    }
    if (POINTER_TYPE_P(type)) {
        w.spaces.safe_push(next_space());
        parameters.add(", %s uchar *%s", w.spaces.last(), own);
    }
    const char *value = format("%s%s", own, !is_gimple_reg(parameter) ? "given" : POINTER_TYPE_P(type) ? "host" : "");
    if (POINTER_TYPE_P(type) && !is_gimple_reg(parameter))
        impossible(w, "take the address of a pointer that it is given");
    parameters.add(", %s %s", scalar_type(w, type), value);
    if (!is_gimple_reg(parameter))
        start.add("    %s\n", store(w, parameter, value));
}

/* The first parameter means nothing.  */
const char *export_writer::write(tree function) {
    tree returned = TREE_TYPE(TREE_TYPE(function));
    text spaces;
    unsigned count = AGGREGATE_TYPE_P(returned);
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        count += AGGREGATE_TYPE_P(TREE_TYPE(parameter)) || POINTER_TYPE_P(TREE_TYPE(parameter));
    if (count > SPAR_MOST_IMPORTED_POINTERS)
        return impossible(w, "take over 26 pointers and structs");
    find_origins(w);
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        add_parameter(parameter);
    if (AGGREGATE_TYPE_P(returned)) {
        w.result_space = next_space();
        parameters.add(", %s uchar *result", w.result_space);
    }
    w.step_name = format("spar_with_%s_%s", name.string(), w.plan.function_name);
    translate_body(w);
    for (unsigned i = 0; i < w.plan.arguments.length(); i++)
        if (points_to_const(TREE_TYPE(w.plan.arguments[i].parameter)) &&
            bitmap_bit_p(w.written_origins, FROM_ARGUMENT + i))
            impossible(w, "write through a pointer to const");
    const char *type = VOID_TYPE_P(returned) || w.result_space ? "void" : scalar_type(w, returned);
    text body, out;
    if (w.failed)
        return NULL;
    declare_objects(w, FROM_PRIVATE, body);
    body.add("%s", start.string());
    print_body(w, body);
    print_requirements(w, out);
    declare_objects(w, FROM_CONSTANT, out);
    out.add("__attribute__((always_inline)) static %s %s(int unused%s)\n{\n%s}\n", type, w.step_name,
            parameters.string(), body.string());
    return out.string();
}

tree describe_export(cgraph_node *original) {
    kernel_plan plan;
    plan.iteration = cfun;
    plan.dimensions = 0;
    plan.location = DECL_SOURCE_LOCATION(original->decl);
    plan.function_name = linked_name(original->decl);
    for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter; parameter = DECL_CHAIN(parameter))
        if (POINTER_TYPE_P(TREE_TYPE(parameter)))
            plan.arguments.safe_push(
                {.parameter = parameter, .source = SPAR_FROM_CONTEXT, .passing = SPAR_PASS_POINTER});
    bool is_flat = inline_calls_for_host();
    writer w(plan, false);
    w.is_quiet = true;
    export_writer out = {w};
    const char *written = is_flat ? out.write(current_function_decl) : impossible(w, "inline so many calls");
    const char *hindrance = w.failed ? format("it would have to %s", w.first_refusal) : NULL;
    return abi_constant<spar_export>({
        {&spar_export::function, pointer_to_function(own_definition(original))},
        {&spar_export::text, pointer_to_string(w.failed ? NULL : written)},
        {&spar_export::hindrance, pointer_to_string(hindrance)},
        {&spar_export::pointer_count, abi_number(out.pointers)},
        {&spar_export::imports, w.failed ? null_pointer_node : describe_imports(written)},
    });
}

} // namespace
} // namespace opencl

void export_device_functions() {
    auto_vec<cgraph_node *> functions;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (can_have_twin(node))
            functions.safe_push(node);
    int tracks_variables = flag_var_tracking_assignments, inlines_atomics = flag_inline_atomics;
    flag_var_tracking_assignments = flag_inline_atomics = false;
    for (cgraph_node *original : functions) {
        cgraph_node *copy = original->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, "device");
        push_cfun(copy->get_fun());
        tree described = opencl::describe_export(original);
        free_dominance_info(CDI_DOMINATORS);
        free_dominance_info(CDI_POST_DOMINATORS);
        pop_cfun();
        copy->remove();
        name_as_twin(define_constant("spar_export", described), original->decl, SPAR_EXPORT_SUFFIX);
    }
    flag_var_tracking_assignments = tracks_variables;
    flag_inline_atomics = inlines_atomics;
}
