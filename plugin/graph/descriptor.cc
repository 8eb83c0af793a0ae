#include "gcc-compat.h"

#include "effects/keys.h"
#include "effects/portable.h"
#include "effects/summaries/summaries.h"
#include "emit/abi.h"
#include "emit/interposers.h"
#include "emit/outline.h"
#include "graph/offload.h"
#include "options.h"

/* Without qualifiers, and with typedefs only if they are `as_written`. */
static const char *spell(const_tree type, bool as_written) {
    tree name = TYPE_NAME(type);
    if (as_written && name && TREE_CODE(name) == TYPE_DECL && DECL_NAME(name))
        return name_of(name);
    type = TYPE_MAIN_VARIANT(type);
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE) {
        const char *inner = spell(TREE_TYPE(type), as_written); /* ACONCAT does not nest */
        return ggc_strdup(ACONCAT((inner, POINTER_TYPE_P(type) ? " *" : "[]", NULL)));
    }
    const char *keyword = TREE_CODE(type) == RECORD_TYPE     ? "struct "
                          : TREE_CODE(type) == UNION_TYPE    ? "union "
                          : TREE_CODE(type) == ENUMERAL_TYPE ? "enum "
                                                             : "";
    return ggc_strdup(
        ACONCAT((keyword, TYPE_IDENTIFIER(type) ? IDENTIFIER_POINTER(TYPE_IDENTIFIER(type)) : "{...}", NULL)));
}

tree describe_item_type(tree type, tree layout) {
    name_key key = key_with(key_with(type_key(type), spell(type, false)), int_size_in_bytes(type));
    auto_vec<tree> words;
    add_members<spar_item_type>(&words,
                                {
                                    {&spar_item_type::key, word(key)},
                                    {&spar_item_type::name, pointer_to_string(spell(type, true))},
                                    {&spar_item_type::size, word(int_size_in_bytes(type))},
                                    {&spar_item_type::alignment, word(TYPE_ALIGN_UNIT(TYPE_MAIN_VARIANT(type)))},
                                    {&spar_item_type::has_pointers, word(!is_plain(type))},
                                    {&spar_item_type::layout, layout},
                                });
    return pointer_to_words("spar_item_type", words);
}

static tree outline_firing(const node_plan &plan) {
    tree signature = TREE_TYPE(plan.function), result = TYPE_MAIN_VARIANT(TREE_TYPE(signature));
    outline *copy =
        begin_outline(current_function_decl, name_of(plan.function), void_type_node, {{"ports", ptr_type_node}});
    basic_block block = outline_entry(copy);
    auto port_at = [&](unsigned i) {
        return object_at(outline_argument(copy, 0), ptr_type_node, i * POINTER_SIZE_UNITS);
    };
    auto_vec<tree> arguments;
    for (int i = 0; i < type_num_arguments(signature); i++) {
        tree type = TYPE_MAIN_VARIANT(type_argument_type(signature, i + 1)), given = emit_value(block, port_at(i));
        tree value = plan.ports[i].is_output ? fold_convert(type, given) : object_at(given, type);
        bool is_promoted = INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node) &&
                           targetm.calls.promote_prototypes(signature);
        arguments.safe_push(is_promoted ? fold_convert(integer_type_node, value) : value);
    }
    tree call = build_call_array_loc(input_location, result, build_fold_addr_expr(plan.function), arguments.length(),
                                     arguments.address());
    if (VOID_TYPE_P(result)) {
        emit_statement(block, call);
    } else {
        tree value = create_tmp_var(result, "result");
        emit_assign(block, value, call);
        tree place =
            emit_value(block, build_call_to(runtime_function(RUNTIME_GRAPH_EMIT), {port_at(arguments.length())}));
        emit_assign(block, object_at(place, result), value);
    }
    emit_return(block);
    return finish_outline(copy);
}

tree describe_node(const node_plan &plan) {
    auto_vec<tree> ports, states, words;
    for (const node_port &port : plan.ports) {
        tree layout = remote_nodes ? remote_nodes->describe_port(port) : null_pointer_node;
        add_members<spar_port>(&ports, {
                                           {&spar_port::name, pointer_to_string(port.name)},
                                           {&spar_port::is_output, word(port.is_output)},
                                           {&spar_port::type, describe_item_type(port.type, layout)},
                                       });
    }
    for (const spar_state &state : plan.states)
        add_members<spar_state>(&states, {
                                             {&spar_state::key, word(state.key)},
                                             {&spar_state::name, pointer_to_string(state.name)},
                                             {&spar_state::is_written, word(state.is_written)},
                                         });
    unsigned flags = (plan.options.serial ? SPAR_NODE_SERIAL : 0) | (plan.travels ? SPAR_NODE_TRAVELS : 0) |
                     (options.serial ? SPAR_NODE_NO_THREADS : 0);
    add_members<spar_node>(
        &words, {
                    {&spar_node::version, word(SPAR_ABI_VERSION)},
                    {&spar_node::flags, word(flags)},
                    {&spar_node::replicas, word(plan.options.replicas)},
                    {&spar_node::function, pointer_to_string(name_of(plan.function))},
                    {&spar_node::fire, pointer_to_function(outline_firing(plan))},
                    {&spar_node::ports, pointer_to_words("spar_ports", ports)},
                    {&spar_node::port_count, word(plan.ports.length())},
                    {&spar_node::states, pointer_to_words("spar_states", states)},
                    {&spar_node::state_count, word(plan.states.length())},
                    {&spar_node::assumptions, summarize_node(plan.function, plan.options.serial, plan.location)},
                    {&spar_node::file, word(file_key())},
                    {&spar_node::facts, plan.facts},
                    {&spar_node::fact_count, word(plan.fact_count)},
                });
    need_interposer(RUNTIME_NEEDS_EXIT);
    return pointer_to_words("spar_node", words);
}
