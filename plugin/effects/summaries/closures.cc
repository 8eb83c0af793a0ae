/* A std::function hides its closure from the code that calls it.  In the summaries it points to a *box*, in which each type
   of closure has a slot of its own.  A call goes to a *thunk* for each type that the program wraps, which hands what its
   slot holds to the closure's code.  So in

       repeat([&] { total++; });

   only this closure's code gets the pointer to `total`, though `repeat` is summarized once for all its callers. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "effects/summaries/writer.h"

/* The model keeps the wrapper's storage at offset 0. */
static const HOST_WIDE_INT BOX_OFFSET = 2 * POINTER_SIZE_UNITS;

static int load_box(body_writer *writer, int wrapper) {
    operation load = {};
    load.code = OP_LOAD;
    load.value = wrapper;
    load.offset = BOX_OFFSET;
    load.type = IMAGINED_TYPE;
    return compute(writer, load);
}

static int signature_of_wrapper(tree wrapper_type) {
    tree called = template_argument(wrapper_type, 0);
    return signature_symbol(mix_key(called && FUNC_OR_METHOD_TYPE_P(called) ? signature_of(called) : 0, BOX_OFFSET));
}

static memory_place slot_in(int box, tree code) {
    const uint64_t SLOTS = 1 << 20;
    uint64_t key = mix_key(key_of_symbol(code), TREE_PUBLIC(code) ? 0 : key_of_name(lbasename(main_input_filename)));
    return place_at(box, (key >> 32) % SLOTS * POINTER_SIZE_UNITS);
}

static int need_thunk(tree code) {
    static hash_map<tree, int> symbols;
    if (int *known = symbols.get(code))
        return *known;
    body_writer writer;
    writer.location = DECL_SOURCE_LOCATION(code);
    operation argument = {};
    argument.code = OP_ARGUMENT;
    argument.value = load_from(&writer, slot_in(parameter_value(&writer, 0, ptr_type_node), code), ptr_type_node);
    append(&writer, argument);
    operation call = {};
    call.code = OP_CALL;
    call.flags = OP_IS_WRAPPED;
    call.symbol = need_function(code);
    append(&writer, call);
    body_heading heading = {};
    heading.kind = BODY_FUNCTION;
    heading.symbol = decl_symbol(build_decl(writer.location, FUNCTION_DECL, get_identifier("a closure"),
                                            build_function_type_list(void_type_node, ptr_type_node, NULL_TREE)));
    heading.parameter_count = 1;
    heading.value_count = writer.value_count;
    add_body(heading, writer.operations);
    symbols.put(code, heading.symbol);
    return heading.symbol;
}

void write_wrapping(body_writer *writer, int wrapper, tree wrapper_type, int closure, tree closure_type) {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (class_of(node->decl) != closure_type || !id_equal(DECL_NAME(node->decl), "operator()"))
            continue;
        int box = new_memory(writer, 0), copy = new_memory(writer, 0);
        copy_pointers(writer, place_at(copy), place_at(closure), closure_type);
        store_to(writer, slot_in(box, node->decl), copy, ptr_type_node);
        store_to(writer, place_at(wrapper, BOX_OFFSET), box, ptr_type_node);
        add_pair(PAIR_TARGET, signature_of_wrapper(wrapper_type), need_thunk(node->decl));
    }
}

void write_wrapper_copy(body_writer *writer, int to, int from) {
    store_to(writer, place_at(to, BOX_OFFSET), load_box(writer, from), ptr_type_node);
}

void write_wrapper_call(body_writer *writer, int wrapper, tree wrapper_type) {
    operation argument = {};
    argument.code = OP_ARGUMENT;
    argument.value = load_box(writer, wrapper);
    append(writer, argument);
    operation call = {};
    call.code = OP_CALL;
    call.flags = OP_IS_WRAPPED;
    call.symbol = signature_of_wrapper(wrapper_type);
    locate(&call, writer->location);
    append(writer, call);
}
