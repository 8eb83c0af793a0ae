/* The constant data of spar/abi-loop.h.  */
#include "gcc-compat.h"

#include "emit/formulas.h"
#include "emit/records.h"
#include "loop/lower/lower.h"
#include "roots.h"

static tree number(HOST_WIDE_INT value) {
    return build_int_cst(long_long_integer_type_node, value);
}

/* The place of `kernel` in a spar_loop.  */
enum { KERNEL_MEMBER = 9 };

static tree describe_element(spar_element element) {
    return build_struct_constant({number(element.kind), number(MAX(element.size, 1))});
}

static tree describe_copy(const copied_variable &copied) {
    bool in_context = copied.kind == copied_variable::IN_CONTEXT;
    unsigned alignment = MAX(TYPE_ALIGN(copied.type), DECL_ALIGN(copied.given->variable));
    return build_struct_constant(
        {pointer_to_string(name_of(copied.given->variable)), number(int_byte_position(copied.field)),
         number(in_context ? int_size_in_bytes(copied.type) : 0), number(alignment / BITS_PER_UNIT),
         describe_element(copied.given->merge ? spar_element{.kind = SPAR_BYTES, .size = 1}
                                              : element_of_type(copied.type)),
         pointer_to_function(outline_copy_start(copied)), pointer_to_function(outline_copy_merge(copied))});
}

static void add_first_index(const loop_body &body, vec<tree> *members) {
    const loop_level &level = body.nest->levels[0];
    const capture *first = body.captures.begin();
    while (first->variable != level.first)
        first++;
    add_words(members, {number(int_byte_position(first->field)), number(int_size_in_bytes(TREE_TYPE(level.first))),
                        number(wi::to_wide(level.step).to_shwi())});
}

/* Without a runner, it only gives a name to an inner loop.  */
tree build_loop_descriptor(const loop_body &body, tree runner) {
    auto_vec<tree> results, copies;
    for (const copied_variable &copied : body.copies)
        if (runner)
            copies.safe_push(describe_copy(copied));
    for (const last_value &result : body.last_values)
        results.safe_push(build_struct_constant(
            {number(int_size_in_bytes(TREE_TYPE(result.field))), number(int_byte_position(result.value_field)),
             number(int_byte_position(result.assigned_field)), number(int_byte_position(result.field))}));
    bool distributes = is_distributed(body.nest->mark);
    for (const last_value &result : body.last_values) {
        tree assigned = number(int_byte_position(result.assigned_field));
        if (distributes)
            results.safe_push(
                build_struct_constant({number(1), assigned, assigned, number(int_byte_position(result.flag_field))}));
    }
    expanded_location place = expand_location(body.nest->mark->location);
    auto_vec<tree> members;
    add_words(&members, {number(SPAR_ABI_VERSION), pointer_to_string(name_of(current_function_decl)),
                         pointer_to_string(place.file), number(place.line), number(body.nest->depth),
                         pointer_to_function(runner), pointer_to_structs("spar_results", results),
                         number(results.length()), number(int_size_in_bytes(body.record_type)), null_pointer_node,
                         pointer_to_structs("spar_copies", copies), number(copies.length()),
                         number(int_size_in_bytes(body.context_type)), number(TYPE_ALIGN_UNIT(body.context_type)),
                         body.assumptions ? body.assumptions : null_pointer_node, number(distributes)});
    if (distributes)
        add_first_index(body, &members);
    tree descriptor = define_constant("spar_loop", build_struct_constant(members));
    if (runner)
        DECL_ATTRIBUTES(descriptor) =
            tree_cons(get_identifier("spar body"), build_tree_list(NULL_TREE, runner), NULL_TREE);
    return keep(descriptor);
}

static tree describe_argument(const kernel_argument &argument) {
    tree address = null_pointer_node;
    if (argument.source == SPAR_FROM_ADDRESS) {
        TREE_ADDRESSABLE(argument.variable) = true;
        address = build_fold_addr_expr_with_type(argument.variable, ptr_type_node);
    }
    return build_struct_constant({pointer_to_string(name_of(argument.parameter)), address, number(argument.source),
                                  number(argument.passing), number(int_size_in_bytes(TREE_TYPE(argument.parameter))),
                                  number(argument.base), number(argument.offset), number(object_size(argument))});
}

static tree address_of_constant(tree constant) {
    return build_fold_addr_expr_with_type(constant, ptr_type_node);
}

static tree new_state() {
    tree state = build_decl(BUILTINS_LOCATION, VAR_DECL, create_tmp_var_name("spar_state"), ptr_type_node);
    TREE_STATIC(state) = TREE_USED(state) = TREE_ADDRESSABLE(state) = DECL_ARTIFICIAL(state) = DECL_IGNORED_P(state) =
        true;
    varpool_node::finalize_decl(state);
    return address_of_constant(state);
}

static tree describe_assertion(const described_assertion &assertion) {
    auto text = [](tree pointer) { return pointer ? fold_convert(ptr_type_node, pointer) : null_pointer_node; };
    return build_struct_constant({text(assertion.text), text(assertion.file),
                                  number(assertion.line ? tree_to_shwi(assertion.line) : 0), text(assertion.function)});
}

/* A fused kernel has no LOOP.  */
static tree describe_kernel(const loop_plan *loop, const written_kernel &kernel) {
    static const loop_plan *const none = new loop_plan();
    if (!loop)
        loop = none;
    auto_vec<tree> arguments, elements, accesses, storage, rows, assertions;
    formula_writer formulas(loop->formulas);
    for (const kernel_argument &argument : loop->kernel.arguments) {
        arguments.safe_push(describe_argument(argument));
        elements.safe_push(describe_element(argument.element));
    }
    for (const described_access &access : loop->accesses)
        accesses.safe_push(
            build_struct_constant({number(access.argument), number(access.flags), formulas.place_of(access.condition),
                                   formulas.place_of(access.address), formulas.place_of(access.size)}));
    for (const kernel_storage &each : loop->kernel.storage)
        storage.safe_push(build_struct_constant({number(each.argument), number(storage_kind(loop->kernel, each)),
                                                 formulas.place_of(each.size_formula), number(each.copy)}));
    for (const described_rows &each : loop->rows)
        rows.safe_push(build_struct_constant(
            {number(each.argument), number(each.places),
             number(loop->kernel.arguments[each.argument].writes ? SPAR_WRITE : SPAR_READ), number(each.stride),
             formulas.place_of(each.size), pointer_to_function(each.size_function)}));
    for (const described_assertion &assertion : loop->assertions)
        assertions.safe_push(describe_assertion(assertion));
    return define_constant(
        "spar_kernel",
        build_struct_constant(
            {pointer_to_string(kernel.name), pointer_to_string(kernel.source),
             pointer_to_structs("spar_arguments", arguments), pointer_to_structs("spar_formulas", formulas.written),
             pointer_to_structs("spar_accesses", accesses), number(arguments.length()),
             number(formulas.written.length()), number(accesses.length()), number(kernel.needs),
             number(loop->record_per_iteration), new_state(), number(loop->kernel.members),
             pointer_to_structs("spar_elements", elements), pointer_to_structs("spar_storage", storage),
             pointer_to_structs("spar_rows", rows), pointer_to_structs("spar_assertions", assertions),
             number(storage.length()), number(rows.length()), number(assertions.length())}));
}

void attach_kernel(const loop_plan *loop, const written_kernel &kernel) {
    varpool_node *descriptor = varpool_node::get(loop->descriptor);
    if (!descriptor || !descriptor->definition)
        return; /* nothing can reach the loop */
    tree described = describe_kernel(loop, kernel);
    CONSTRUCTOR_ELT(DECL_INITIAL(loop->descriptor), KERNEL_MEMBER)->value = address_of_constant(described);
    descriptor->create_reference(varpool_node::get(described), IPA_REF_ADDR);
}

tree build_fusion_descriptor(const vec<loop_plan *> &loops, const vec<int> &first_equal, const written_kernel &kernel) {
    auto_vec<tree> descriptors, firsts;
    for (const loop_plan *loop : loops)
        descriptors.safe_push(address_of_constant(loop->descriptor));
    for (int first : first_equal)
        firsts.safe_push(number(first));
    return define_constant("spar_fusion",
                           build_struct_constant({pointer_to_structs("spar_loops", descriptors), number(loops.length()),
                                                  pointer_to_structs("spar_equals", firsts),
                                                  address_of_constant(describe_kernel(NULL, kernel))}));
}
