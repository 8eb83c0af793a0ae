/* Gives the note a body for each function and initializer of the file, and for each declaration that they use. */
#include "gcc-compat.h"

#include "effects/summaries/writer.h"
#include "effects/summaries/footprints.h"
#include "effects/calls/std.h"

/* A table with more pointers than this is taken to hold anything. */
static const unsigned MOST_INITIAL_POINTERS = 32;

namespace {

struct wanted_body {
    int symbol;
    tree function; /* or null, for a call through a pointer to `type` */
    tree type;
};

} // namespace

static vec<wanted_body> wanted;

static int need(const wanted_body &body) {
    static hash_set<int_hash<int, 0, -1>> asked;
    if (!asked.add(body.symbol))
        wanted.safe_push(body);
    return body.symbol;
}

int need_function(tree function) {
    return need({.symbol = decl_symbol(function), .function = function, .type = TREE_TYPE(function)});
}

int need_signature(uint64_t signature, tree type) {
    return need({.symbol = signature_symbol(signature), .function = NULL_TREE, .type = type});
}

static void finish_body(body_writer *writer, body_heading *heading) {
    heading->value_count = writer->value_count;
    add_body(*heading, writer->operations);
}

static void write_function(const wanted_body &body) {
    body_writer writer;
    body_heading heading = {};
    heading.kind = BODY_FUNCTION;
    heading.symbol = body.symbol;
    heading.flags = DECL_WEAK(body.function) || DECL_EXTERNAL(body.function) ? BODY_IS_WEAK : 0;
    push_cfun(DECL_STRUCT_FUNCTION(body.function));
    write_statements(&writer, &heading);
    pop_cfun();
    finish_body(&writer, &heading);
}

/* A call whose arguments say nothing but their types. */
static gcall *blank_call(const wanted_body &body, body_heading *heading) {
    auto_vec<tree, 8> arguments;
    for (tree types = TYPE_ARG_TYPES(body.type); types && !VOID_TYPE_P(TREE_VALUE(types)); types = TREE_CHAIN(types)) {
        tree type = TREE_VALUE(types);
        if (TREE_ADDRESSABLE(type)) /* C++ passes it by reference */
            type = build_pointer_type(type);
        arguments.safe_push(COMPLETE_TYPE_P(type) ? build_zero_cst(type) : integer_zero_node);
    }
    if (stdarg_p(body.type) || !prototype_p(body.type)) {
        heading->flags |= BODY_IS_VARIADIC;
        arguments.safe_push(null_pointer_node);
    }
    heading->parameter_count = arguments.length();
    return gimple_build_call_vec(body.function ? body.function : build_zero_cst(build_pointer_type(body.type)),
                                 arguments);
}

static void write_prototype(const wanted_body &body) {
    body_writer writer;
    body_heading heading = {};
    heading.kind = BODY_PROTOTYPE;
    heading.symbol = body.symbol;
    if (body.function) {
        writer.location = DECL_SOURCE_LOCATION(body.function);
        heading.flags = DECL_IN_SYSTEM_HEADER(body.function) ? BODY_IS_FROM_SYSTEM : 0;
    }
    gcall *call = blank_call(body, &heading);
    call_description description(call);
    if (description.kind == CALL_BODY)
        return;
    if (description.kind == CALL_KNOWN) {
        heading.kind = BODY_FUNCTION;
        heading.flags |= BODY_IS_WEAK;
    }
    auto_vec<int, 8> values;
    for (unsigned i = 0; i < heading.parameter_count; i++) {
        tree type = TREE_TYPE(gimple_call_arg(call, i));
        bool is_followed = POINTER_TYPE_P(type) || AGGREGATE_TYPE_P(type) || description.arguments[i].is_descriptor;
        values.safe_push(is_followed ? parameter_value(&writer, i, type) : 0);
    }
    heading.flags |= outside_body_flags(description);
    int value = write_described_call(&writer, call, description, values, description.kind != CALL_KNOWN);
    tree result = TREE_TYPE(body.type);
    if (!VOID_TYPE_P(result) && (may_contain_pointers(result) || TYPE_MAIN_VARIANT(result) == integer_type_node)) {
        int place = result_address(&writer);
        store_to(&writer, place_at(AGGREGATE_TYPE_P(result) ? moved_value(&writer, place, OP_IS_SOMEWHERE) : place),
                 value, result);
    }
    finish_body(&writer, &heading);
}

static bool has_statements(tree function) {
    return function && gimple_has_body_p(function) && DECL_STRUCT_FUNCTION(function)->cfg;
}

/* Whether the symbol is only another name, which the note then says. */
static bool write_alias(symtab_node *node) {
    symtab_node *target = node && node->alias && node->analyzed ? node->ultimate_alias_target() : NULL;
    if (!target || target == node)
        return false;
    add_pair(PAIR_ALIAS, decl_symbol(node->decl),
             VAR_P(target->decl) ? decl_symbol(target->decl) : need_function(target->decl));
    return true;
}

void write_wanted_bodies() {
    while (!wanted.is_empty()) {
        wanted_body body = wanted.pop();
        if (body.function && write_alias(symtab_node::get(body.function)))
            continue;
        if (has_statements(body.function) && !is_in_libc_table(body.function))
            write_function(body);
        else
            write_prototype(body);
    }
}

static void add_initial_pointer(tree value, operation store, vec<operation> *stores) {
    while (CONVERT_EXPR_P(value) || TREE_CODE(value) == POINTER_PLUS_EXPR) {
        store.flags |= CONVERT_EXPR_P(value) ? 0 : OP_IS_SOMEWHERE;
        value = TREE_OPERAND(value, 0);
    }
    tree base = TREE_CODE(value) == ADDR_EXPR ? get_base_address(TREE_OPERAND(value, 0)) : NULL_TREE;
    if (base && TREE_CODE(base) == COMPOUND_LITERAL_EXPR)
        base = COMPOUND_LITERAL_EXPR_DECL(base);
    if (!base || !VAR_OR_FUNCTION_DECL_P(base) || is_inert(base) || stores->length() > MOST_INITIAL_POINTERS)
        return;
    store.flags |= base == TREE_OPERAND(value, 0) ? 0 : OP_IS_SOMEWHERE;
    store.other = decl_symbol(base);
    stores->safe_push(store);
}

/* `store` has the bytes that `value` lies in.  Inside an array, those are the whole array's. */
static void list_initial_pointers(tree value, tree type, operation store, bool is_in_array, vec<operation> *stores) {
    if (TREE_CODE(value) != CONSTRUCTOR) {
        note_taken(value, type);
        return add_initial_pointer(value, store, stores);
    }
    if (!may_contain_pointers(TREE_TYPE(value)))
        return;
    unsigned i;
    tree field, element;
    FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS(value), i, field, element) {
        operation inner = store;
        bool is_member = field && TREE_CODE(field) == FIELD_DECL;
        bool is_exact = is_member && !is_in_array && int_byte_position(field) + store.offset < FARTHEST_BYTE;
        if (is_exact) {
            HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(field));
            inner.offset += int_byte_position(field);
            inner.size = size > 0 && size < FARTHEST_BYTE ? size : 0;
        }
        list_initial_pointers(element, TREE_TYPE(is_member ? field : TREE_TYPE(value)), inner, !is_exact, stores);
    }
}

static void write_initializer(varpool_node *node) {
    tree variable = node->decl, initial = DECL_INITIAL(variable);
    if (write_alias(node) || !initial || initial == error_mark_node || is_inert(variable) ||
        !may_contain_pointers(TREE_TYPE(variable)))
        return;
    auto_vec<operation> stores;
    operation store = {};
    store.code = OP_STORE;
    list_initial_pointers(initial, TREE_TYPE(variable), store, false, &stores);
    if (stores.length() > MOST_INITIAL_POINTERS || (stores.is_empty() && !TREE_READONLY(variable)))
        return;
    body_heading heading = {};
    heading.kind = BODY_INITIALIZER;
    heading.symbol = decl_symbol(variable);
    add_body(heading, stores);
}

void summarize_file() {
    cgraph_node *function;
    FOR_EACH_DEFINED_FUNCTION (function) {
        if (!function->alias && !function->has_gimple_body_p())
            continue;
        /* Each file that calls one of these has its own body, which is written if the model does not stand for it. */
        if (DECL_COMDAT(function->decl) && !DECL_VIRTUAL_P(function->decl) && is_from_std(function->decl))
            continue;
        int symbol = need_function(function->decl);
        if (DECL_VIRTUAL_P(function->decl))
            add_pair(PAIR_TARGET, signature_symbol(method_signature(function->decl)), symbol);
    }
    varpool_node *variable;
    FOR_EACH_DEFINED_VARIABLE (variable)
        write_initializer(variable);
    write_footprints_of_file();
    write_wanted_bodies();
}

void emit_summaries() {
    gcc_assert(wanted.is_empty());
    emit_note();
}
