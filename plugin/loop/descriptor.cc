/* The constant data of spar/abi-loop.h.  */
#include "gcc-compat.h"

#include "emit/records.h"
#include "loop/lowered.h"
#include "loop/variables.h"
#include "roots.h"

static tree number(HOST_WIDE_INT value) { return build_int_cst(long_long_integer_type_node, value); }

tree build_loop_descriptor(const loop_body &body, tree runner) {
    auto_vec<tree> results;
    for (const last_value &result : body.last_values)
        results.safe_push(build_struct_constant(
            {number(int_size_in_bytes(TREE_TYPE(result.field))), number(int_byte_position(result.value_field)),
             number(int_byte_position(result.assigned_field)), number(int_byte_position(result.field))}));
    expanded_location place = expand_location(body.nest->mark->location);
    tree descriptor = define_constant(
        "spar_loop", build_struct_constant(
                         {number(SPAR_LOOP_VERSION), pointer_to_string(name_of(current_function_decl)),
                          pointer_to_string(place.file), number(place.line), number(body.nest->depth),
                          pointer_to_function(runner), pointer_to_structs("spar_results", results),
                          number(results.length()), number(int_size_in_bytes(body.record_type)), null_pointer_node}));
    DECL_ATTRIBUTES(descriptor) = tree_cons(get_identifier("spar body"), build_tree_list(NULL_TREE, runner), NULL_TREE);
    return keep(descriptor);
}

HOST_WIDE_INT object_size(const kernel_argument &argument) {
    tree size = argument.variable ? DECL_SIZE_UNIT(argument.variable) : NULL_TREE;
    if (!size || !tree_fits_shwi_p(size)) return 0;
    /* Another file may define it with a flexible member, or longer than this one says.  */
    return DECL_EXTERNAL(argument.variable) && TREE_CODE(TREE_TYPE(argument.variable)) == RECORD_TYPE
               ? 0
               : tree_to_shwi(size);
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

namespace {

/* Only the formulas that some access needs go into the program.  */
struct formula_writer {
    const formula_table &table;
    hash_map<int_hash<formula, -1, -2>, int> places;
    auto_vec<tree> written;

    explicit formula_writer(const formula_table &table) : table(table) {}

    tree place_of(formula f) {
        if (int *place = places.get(f)) return number(*place);
        const spar_formula &content = table[f];
        tree operands[3];
        int i = 0;
        for (HOST_WIDE_INT operand : {content.a, content.b, content.c}) {
            operands[i] = i < formula_operand_count(content) ? place_of(operand) : number(operand);
            i++;
        }
        places.put(f, written.length());
        written.safe_push(build_struct_constant({number(content.operation), operands[0], operands[1], operands[2]}));
        return number(written.length() - 1);
    }
};

} // namespace

void attach_kernel(const lowered_loop *loop, const written_kernel &kernel) {
    varpool_node *descriptor = varpool_node::get(loop->descriptor);
    if (!descriptor || !descriptor->definition) return; /* nothing can reach the loop */
    auto_vec<tree> arguments, accesses;
    formula_writer formulas(loop->formulas);
    for (const kernel_argument &argument : loop->plan.arguments) arguments.safe_push(describe_argument(argument));
    for (const described_access &access : loop->accesses)
        accesses.safe_push(
            build_struct_constant({number(access.argument), number(access.flags), formulas.place_of(access.condition),
                                   formulas.place_of(access.address), formulas.place_of(access.size)}));
    tree described = define_constant(
        "spar_kernel", build_struct_constant({pointer_to_string(kernel.name), pointer_to_string(kernel.source),
                                              pointer_to_structs("spar_arguments", arguments),
                                              pointer_to_structs("spar_formulas", formulas.written),
                                              pointer_to_structs("spar_accesses", accesses), number(arguments.length()),
                                              number(formulas.written.length()), number(accesses.length()),
                                              number(kernel.needs), number(loop->record_per_iteration)}));
    CONSTRUCTOR_ELTS(DECL_INITIAL(loop->descriptor))->last().value =
        build_fold_addr_expr_with_type(described, ptr_type_node);
    descriptor->create_reference(varpool_node::get(described), IPA_REF_ADDR);
}
