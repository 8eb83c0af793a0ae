/* A std::function hides its closure from the code that calls it.  In the summaries it points to a *box*, in which each type
   of closure has a slot of its own.  A call goes to a *thunk* for each type that the program wraps, which hands what its
   slot holds to the closure's code.  So in

       repeat([&] { total++; });

   only this closure's code gets the pointer to `total`, though `repeat` is summarized once for all its callers. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "effects/summaries/writer.h"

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

static HOST_WIDE_INT slot_for(uint64_t key, bool is_on_heap) {
    const uint64_t SLOTS = 1 << 20;
    return (key >> 32) % SLOTS * 2 * SLOT_IS_ON_HEAP + is_on_heap * SLOT_IS_ON_HEAP;
}

/* libstdc++ keeps a small and plain closure in the wrapper itself. */
static HOST_WIDE_INT slot_for(tree code, tree wrapper_type) {
    tree closure = class_of(code);
    bool is_copyable = !strcmp(class_name(wrapper_type), "function");
    bool fits = int_size_in_bytes(closure) <= (is_copyable ? 2 : 3) * POINTER_SIZE_UNITS &&
                TYPE_ALIGN(closure) <= POINTER_SIZE && !(is_copyable && has_lifetime(closure));
    return slot_for(mix_key(key_of_symbol(code), TREE_PUBLIC(code) ? 0 : key_of_name(lbasename(main_input_filename))),
                    !fits);
}

/* A thunk's parameter `number`, as an argument. */
static operation passed_on(body_writer *writer, int number, tree type) {
    operation argument = {};
    argument.code = OP_ARGUMENT;
    if (INTEGRAL_TYPE_P(TREE_CODE(type) == REFERENCE_TYPE ? TREE_TYPE(type) : type) && number < PICKING_PARAMETERS)
        argument.picks = 1 << number;
    if (INTEGRAL_TYPE_P(type))
        argument.flags = OP_IS_NUMBER;
    else if (may_contain_pointers(type))
        argument.value = parameter_value(writer, number, type);
    return argument;
}

/* `code` is a call operator, which gets what the slot holds; or else the type of the function that the slot holds. */
static int write_thunk(tree code, HOST_WIDE_INT slot, location_t location) {
    body_writer writer;
    writer.location = location;
    bool is_closure = DECL_P(code);
    int held = load_from(&writer, place_at(parameter_value(&writer, 0, ptr_type_node), slot), ptr_type_node);
    auto_vec<operation, 8> arguments;
    operation object = {};
    object.code = OP_ARGUMENT;
    object.value = held;
    if (is_closure)
        arguments.safe_push(object);
    int count = 1;
    for (tree types = chain_index(is_closure, TYPE_ARG_TYPES(is_closure ? TREE_TYPE(code) : code));
         types && !VOID_TYPE_P(TREE_VALUE(types)); types = TREE_CHAIN(types)) {
        arguments.safe_push(passed_on(&writer, count++, TREE_VALUE(types)));
        arguments.last().other = arguments.length() - 1;
    }
    for (const operation &argument : arguments)
        append(&writer, argument);
    operation call = {};
    call.code = OP_CALL;
    call.flags = OP_IS_WRAPPED | (is_closure && is_from_std(code) ? OP_HIDES_PICKS : 0);
    call.symbol = is_closure ? need_function(code) : need_signature(mix_key(signature_of(code), slot), code);
    call.value = is_closure ? 0 : held;
    append(&writer, call);
    body_heading heading = {};
    heading.kind = BODY_FUNCTION;
    heading.symbol = decl_symbol(build_decl(writer.location, FUNCTION_DECL, get_identifier("a closure"),
                                            build_function_type_list(void_type_node, ptr_type_node, NULL_TREE)));
    heading.parameter_count = count;
    heading.value_count = writer.value_count;
    add_body(heading, writer.operations);
    return heading.symbol;
}

/* By this, libspar tells which slot a wrapper fills. */
static void name_invoker(tree wrapper_type, tree held_type, HOST_WIDE_INT slot) {
    auto_vec<tree> invokers;
    find_invokers(wrapper_type, &invokers);
    for (tree invoker : invokers) {
        tree held = template_argument(class_of(invoker), 1);
        if (held && TYPE_P(held) && lang_hooks.types_compatible_p(held, held_type))
            add_pair(PAIR_TARGET, signature_symbol(key_of_slot(slot)), placed_symbol(invoker));
    }
}

static void put_in_box(body_writer *writer, int wrapper, tree wrapper_type, tree code, HOST_WIDE_INT slot, int value) {
    static hash_map<pair_hash<nofree_ptr_hash<tree_node>, nofree_ptr_hash<tree_node>>, int> thunks;
    int box = new_memory(writer, 0);
    store_to(writer, place_at(box, slot), value, ptr_type_node);
    store_to(writer, place_at(wrapper, BOX_OFFSET), box, ptr_type_node);
    if (!thunks.get({code, wrapper_type})) {
        name_invoker(wrapper_type, DECL_P(code) ? class_of(code) : build_pointer_type(code), slot);
        thunks.put({code, wrapper_type},
                   write_thunk(code, slot, DECL_P(code) ? DECL_SOURCE_LOCATION(code) : writer->location));
    }
    add_pair(PAIR_TARGET, signature_of_wrapper(wrapper_type), *thunks.get({code, wrapper_type}));
}

void write_wrapping(body_writer *writer, int wrapper, tree wrapper_type, int closure, tree closure_type) {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (class_of(node->decl) != closure_type || !id_equal(DECL_NAME(node->decl), "operator()"))
            continue;
        int copy = new_memory(writer, 0);
        copy_pointers(writer, place_at(copy), place_at(closure), closure_type);
        put_in_box(writer, wrapper, wrapper_type, node->decl, slot_for(node->decl, wrapper_type), copy);
    }
}

/* A function that is named here is only called through the wrapper.  A pointer may hold any of its type. */
void write_function_wrapping(body_writer *writer, int wrapper, tree wrapper_type, tree operand) {
    tree target = TREE_TYPE(TREE_TYPE(operand)), type = POINTER_TYPE_P(target) ? TREE_TYPE(target) : target;
    int value = value_of(writer, operand);
    HOST_WIDE_INT slot = slot_for(mix_key(signature_of(type), 1), false);
    bool is_named = TREE_CODE(operand) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(operand, 0)) == FUNCTION_DECL;
    put_in_box(writer, wrapper, wrapper_type, type, slot,
               POINTER_TYPE_P(target) ? load_from(writer, place_at(value), target) : value);
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (is_named ? node->decl == TREE_OPERAND(operand, 0)
                     : node->address_taken && signature_of(TREE_TYPE(node->decl)) == signature_of(type))
            add_pair(PAIR_TARGET, signature_symbol(mix_key(signature_of(type), slot)), need_function(node->decl));
}

void write_wrapper_copy(body_writer *writer, int to, int from) {
    store_to(writer, place_at(to, BOX_OFFSET), load_box(writer, from), ptr_type_node);
}

void write_wrapper_call(body_writer *writer, const gcall *statement, int wrapper, tree wrapper_type) {
    auto_vec<operation, 8> arguments;
    for (unsigned i = 1; i < gimple_call_num_args(statement); i++)
        arguments.safe_push(describe_argument(writer, gimple_call_arg(statement, i), i, true));
    operation argument = {};
    argument.code = OP_ARGUMENT;
    argument.value = load_box(writer, wrapper);
    append(writer, argument);
    for (const operation &given : arguments)
        append(writer, given);
    operation call = {};
    call.code = OP_CALL;
    call.flags = OP_IS_WRAPPED;
    call.symbol = signature_of_wrapper(wrapper_type);
    locate(&call, writer->location);
    append(writer, call);
}
