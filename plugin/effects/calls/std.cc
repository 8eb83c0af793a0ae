/* Finds what the table says of a function of the C++ standard library. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "roots.h"

template <typename value> struct std_row {
    const char *names;
    value meaning;
};

#define STD_CLASS(names, kind) {names, STD_##kind},
#define STD_MEMBER(names, use)
#define STD_FUNCTION(names, flags)
static const std_row<std_class> classes[] = {
#include "effects/calls/std.def"
};
#undef STD_CLASS
#undef STD_MEMBER
#define STD_CLASS(names, kind)
#define STD_MEMBER(names, use) {names, STD_##use},
static const std_row<std_use> members[] = {
#include "effects/calls/std.def"
};
#undef STD_MEMBER
#undef STD_FUNCTION
#define STD_MEMBER(names, use)
#define STD_FUNCTION(names, flags) {names, flags},
static const std_row<unsigned> functions[] = {
#include "effects/calls/std.def"
};

/* The front end ends some names with a space. */
template <typename value, size_t count>
static const value *find_row(const std_row<value> (&rows)[count], const char *name) {
    name = strstr(name, "__conv_op") ? "__conv_op" : name;
    for (const std_row<value> &row : rows)
        if (is_one_of(name, row.names))
            return &row.meaning;
    return NULL;
}

std_class std_class_of(const_tree type) {
    static hash_map<const_tree, std_class> known;
    if (!lang_GNU_CXX() || !type || TREE_CODE(type) != RECORD_TYPE)
        return STD_OTHER;
    type = TYPE_MAIN_VARIANT(type);
    /* A base class has a type of its own, without the padding. */
    tree whole = TYPE_CONTEXT(type);
    if (!TYPE_NAME(type) && !TYPE_BINFO(type) && whole && TREE_CODE(whole) == RECORD_TYPE)
        type = whole;
    if (const std_class *found = known.get(type))
        return *found;
    const std_class *row = is_from_std(type) ? find_row(classes, class_name(type)) : NULL;
    known.put(keep(const_cast<tree>(type)), row ? *row : STD_OTHER);
    return row ? *row : STD_OTHER;
}

static tree target_of(tree type) {
    return POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
}

static bool is_string(tree type) {
    return std_class_of(type) == STD_OWNER && !strcmp(class_name(type), "basic_string");
}

static bool has_statements(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    function = node ? node->ultimate_alias_target()->decl : function;
    return gimple_has_body_p(function) && DECL_STRUCT_FUNCTION(function)->cfg;
}

static std_use use_of_object(tree function, tree owner, bool is_const) {
    if (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function))
        return DECL_CXX_CONSTRUCTOR_P(function) ? STD_CONSTRUCTS : STD_DESTROYS;
    std_use otherwise = is_const ? STD_READS : STD_UPDATES;
    const std_use *row = find_row(members, name_of(function));
    std_class kind = std_class_of(owner);
    if (!row || kind == STD_STREAM || (*row == STD_STEPS && kind != STD_ITERATOR))
        return otherwise;
    bool inserts = id_equal(DECL_NAME(function), "operator[]") && strstr(class_name(owner), "map");
    bool searches = is_string(owner) && is_one_of(name_of(function), "find contains");
    return inserts || searches || !strcmp(class_name(owner), "valarray") ? otherwise : *row;
}

static std_use use_of_parameter(tree function, tree type, const std_function &model, bool is_member) {
    if (!POINTER_TYPE_P(type))
        return TREE_ADDRESSABLE(type) ? STD_UPDATES : STD_READS;
    tree target = TREE_TYPE(type);
    if (TYPE_READONLY(strip_array_types(target)) || FUNC_OR_METHOD_TYPE_P(target))
        return STD_READS;
    if (TREE_CODE(type) == REFERENCE_TYPE && TYPE_REF_IS_RVALUE(type))
        return has_lifetime(target) ? STD_UPDATES : STD_FORWARDED;
    if (model.stream >= 0 && std_class_of(target) != STD_STREAM)
        return STD_FILLS;
    bool forwards =
        is_member ? !is_one_of(name_of(function), "swap splice splice_after merge copy") : model.flags & STD_FORWARDS;
    return forwards && std_class_of(target) != STD_STREAM ? STD_FORWARDED : STD_UPDATES;
}

/* Calls back into the program */

static bool derives_from(tree type, tree base) {
    if (TYPE_MAIN_VARIANT(type) == TYPE_MAIN_VARIANT(base))
        return true;
    tree each, bases = TYPE_BINFO(type);
    for (unsigned i = 0; bases && BINFO_BASE_ITERATE(bases, i, each); i++)
        if (derives_from(BINFO_TYPE(each), base))
            return true;
    return false;
}

tree virtual_method(const gcall *call) {
    tree reference = gimple_call_fn(call);
    if (!reference || TREE_CODE(reference) != OBJ_TYPE_REF)
        return NULL_TREE;
    tree base = TYPE_BINFO(TYPE_MAIN_VARIANT(obj_type_ref_class(reference, true)));
    tree entry = base ? chain_index(tree_to_shwi(OBJ_TYPE_REF_TOKEN(reference)), BINFO_VIRTUALS(base)) : NULL_TREE;
    return entry ? TREE_VALUE(entry) : NULL_TREE;
}

void find_overriders(const gcall *call, vec<tree> *targets) {
    tree method = virtual_method(call);
    if (!method)
        return;
    tree base = obj_type_ref_class(gimple_call_fn(call), true);
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (DECL_VIRTUAL_P(node->decl) && !node->thunk && DECL_NAME(node->decl) == DECL_NAME(method) &&
            class_of(node->decl) &&
            type_num_arguments(TREE_TYPE(node->decl)) == type_num_arguments(TREE_TYPE(method)) &&
            derives_from(class_of(node->decl), base))
            targets->safe_push(node->decl);
}

void find_invokers(tree wrapper, vec<tree> *targets) {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        tree handler = id_equal(DECL_NAME(node->decl), "_M_invoke") ? class_of(node->decl) : NULL_TREE;
        if (handler && template_argument(handler, 0) &&
            lang_hooks.types_compatible_p(template_argument(handler, 0), template_argument(wrapper, 0)))
            targets->safe_push(node->decl);
    }
}

static void find_destructors(tree type, vec<tree> *targets) {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (DECL_CXX_DESTRUCTOR_P(node->decl) && !node->thunk && class_of(node->decl) &&
            derives_from(class_of(node->decl), type))
            targets->safe_push(node->decl);
}

/* A thread comes to them through the library's own virtual functions. */
static void find_call_operators(tree function, vec<tree> *targets) {
    cgraph_node *node;
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type; type = TREE_CHAIN(type))
        FOR_EACH_DEFINED_FUNCTION (node)
            if (id_equal(DECL_NAME(node->decl), "operator()") &&
                class_of(node->decl) == TYPE_MAIN_VARIANT(target_of(TREE_VALUE(type))))
                targets->safe_push(node->decl);
}

static void find_indirect_targets(tree caller, gcall *call, std_function *model, vec<tree> *pending) {
    tree method = virtual_method(call);
    bool is_wrapper = std_class_of(class_of(caller)) == STD_WRAPPER;
    if (method ? is_from_std(method)
               : class_of(caller) && !id_equal(DECL_NAME(caller), "operator()") &&
                     strstr(class_name(class_of(caller)), "unction"))
        return;
    unsigned before = pending->length();
    if (is_wrapper && template_argument(class_of(caller), 0))
        find_invokers(class_of(caller), pending);
    find_overriders(call, pending);
    model->indirect_calls.safe_push(call);
    model->calls_unknown |= (method || is_wrapper) && pending->length() == before;
}

static void find_callbacks(tree function, std_function *model) {
    hash_set<tree> seen;
    auto_vec<tree> pending;
    tree owner = class_of(function),
         element = std_class_of(owner) == STD_SHARER ? template_argument(owner, 0) : NULL_TREE;
    if (element && RECORD_OR_UNION_TYPE_P(element) && (model->uses[0] == STD_DESTROYS || model->uses[0] == STD_FILLS))
        find_destructors(element, &pending);
    if (model->flags & STD_STARTS_TASK)
        find_call_operators(function, &pending);
    for (pending.safe_push(function); !pending.is_empty();) {
        tree next = pending.pop();
        if (seen.add(next) || (next != function && std_class_of(class_of(next)) == STD_STREAM))
            continue;
        if (!is_from_std(next)) {
            if (!is_in_libc_table(next) && !fndecl_built_in_p(next) &&
                !(DECL_IN_SYSTEM_HEADER(next) && DECL_IS_OPERATOR_NEW_P(next)) &&
                !(DECL_IN_SYSTEM_HEADER(next) && DECL_IS_OPERATOR_DELETE_P(next)))
                model->callbacks.safe_push(next);
            continue;
        }
        cgraph_node *node = has_statements(next) ? cgraph_node::get(next)->ultimate_alias_target() : NULL;
        for (cgraph_edge *call = node ? node->callees : NULL; call; call = call->next_callee)
            pending.safe_push(call->callee->decl);
        for (cgraph_edge *call = node ? node->indirect_calls : NULL; call; call = call->next_callee)
            find_indirect_targets(next, call->call_stmt, model, &pending);
    }
}

static std_function *new_model(tree function) {
    tree owner = class_of(function);
    std_class kind = std_class_of(owner);
    bool is_method = TREE_CODE(TREE_TYPE(function)) == METHOD_TYPE, takes_string = false;
    bool is_member = kind != STD_OTHER && kind < STD_VIEW && (is_method || !has_statements(function));
    std::unique_ptr<std_function> model(new std_function);
    model->decl = function;
    auto_vec<tree> types;
    for (tree type = TYPE_ARG_TYPES(TREE_TYPE(function)); type && !VOID_TYPE_P(TREE_VALUE(type));
         type = TREE_CHAIN(type))
        types.safe_push(TREE_VALUE(type));
    for (tree type : types)
        takes_string |= is_string(target_of(type));
    bool takes_stream =
        !types.is_empty() && POINTER_TYPE_P(types[0]) && std_class_of(TREE_TYPE(types[0])) == STD_STREAM;
    if (takes_stream && (is_member || !has_statements(function) ||
                         (is_one_of(name_of(function), "operator<< operator>> getline endl ends flush ws") && !owner &&
                          !(TREE_CODE(types[0]) == REFERENCE_TYPE && TYPE_REF_IS_RVALUE(types[0])))))
        model->stream = 0;
    const unsigned *row = is_method ? NULL : find_row(functions, name_of(function));
    if (row && (*row & STD_IF_ON_STRINGS) && !takes_string)
        row = NULL;
    if (!is_member && !row && model->stream < 0)
        return NULL;
    model->flags = row ? *row : 0;
    if (is_member && is_one_of(name_of(function), "at _M_range_check substr"))
        model->flags |= STD_THROWS;
    for (tree type : types)
        model->uses.safe_push(is_method && model->uses.is_empty()
                                  ? use_of_object(function, owner, TYPE_READONLY(TREE_TYPE(type)))
                                  : use_of_parameter(function, type, *model, is_member));
    bool is_about_text = is_string(owner) || (row && !(*row & STD_FORWARDS));
    if (model->stream < 0 && kind != STD_VALUE && !is_about_text)
        find_callbacks(function, model.get());
    return model.release();
}

const std_function *find_std_function(tree function) {
    static hash_map<tree, std_function *> known;
    if (!function || !lang_GNU_CXX() || !DECL_NAME(function))
        return NULL;
    if (std_function **found = known.get(function))
        return *found;
    std_function *model = is_from_std(function) ? new_model(function) : NULL;
    known.put(keep(function), model);
    return model;
}

/* Streams */

static stream_operation insertion_of(tree value) {
    tree type = target_of(TREE_TYPE(value));
    if (FUNC_OR_METHOD_TYPE_P(type)) {
        tree manipulator = TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : NULL_TREE;
        return manipulator && is_from_std(manipulator) && is_one_of(name_of(manipulator), "endl ends flush")
                   ? STREAM_INSERTS
                   : STREAM_FORMATS;
    }
    if (!RECORD_OR_UNION_TYPE_P(type) || !is_from_std(type))
        return STREAM_INSERTS;
    if (!strcmp(class_name(type), "_Setw"))
        return STREAM_SETS_WIDTH;
    return strcasestr(class_name(type), "set") && *class_name(type) == '_' ? STREAM_FORMATS : STREAM_INSERTS;
}

stream_operation stream_operation_of(const gcall *call) {
    tree function = gimple_call_fndecl(call);
    const std_function *model = find_std_function(function);
    if (!model || model->stream < 0)
        return STREAM_NONE;
    tree type = TREE_TYPE(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(function))));
    const char *name = class_name(type);
    if (model->uses[0] != STD_UPDATES || strstr(name, "buf"))
        return STREAM_OTHER;
    bool is_narrow = template_argument(type, 0) && TYPE_MAIN_VARIANT(template_argument(type, 0)) == char_type_node;
    if (!strcmp(name, "basic_istream") ||
        (!strcmp(name, "basic_ios") && is_one_of(name_of(function), "clear setstate")))
        return is_narrow ? STREAM_EXTRACTS : STREAM_OTHER;
    if (strcmp(name, "basic_ostream"))
        return is_one_of(name_of(function), "setf unsetf flags precision width fill imbue copyfmt") ? STREAM_FORMATS
                                                                                                    : STREAM_OTHER;
    if (!is_narrow || !is_one_of(name_of(function), "operator<< put write flush endl ends"))
        return STREAM_FORMATS;
    return gimple_call_num_args(call) > 1 ? insertion_of(gimple_call_arg(call, 1)) : STREAM_INSERTS;
}

static hash_set<tree> ordering_functions;

void order_streams_in(tree function) {
    ordering_functions.add(keep(function));
}

bool orders_streams(tree function) {
    return function && ordering_functions.contains(function);
}

const char *standard_iostream(const_tree variable) {
    static const char *const streams[][2] = {
        {"cin wcin", "stdin"}, {"cout wcout", "stdout"}, {"cerr clog wcerr wclog", "stderr"}};
    if (VAR_P(variable) && DECL_EXTERNAL(variable) && lang_GNU_CXX() && is_from_std(variable))
        for (const auto &stream : streams)
            if (is_one_of(name_of(variable), stream[0]))
                return stream[1];
    return NULL;
}

static unsigned stream_flags(const gcall *call, tree function) {
    stream_operation operation = stream_operation_of(call);
    if (operation == STREAM_NONE)
        return 0;
    if (operation < STREAM_EXTRACTS)
        return orders_streams(current_function_decl) ? CALL_PRINTS : 0;
    const char *owner = class_of(function) ? class_name(class_of(function)) : "";
    bool opens =
        (DECL_CXX_CONSTRUCTOR_P(function) && gimple_call_num_args(call) > 1) || id_equal(DECL_NAME(function), "open");
    if (!opens || !is_one_of(owner, "basic_ifstream basic_ofstream basic_fstream basic_filebuf"))
        return 0;
    return CALL_EXTERNAL | CALL_SETS_ERRNO | CALL_OPENS | (strcmp(owner, "basic_ifstream") ? CALL_MAKES_FILE : 0);
}

void describe_std_call(const gcall *call, const std_function &model, call_description *result) {
    result->flags = stream_flags(call, result->callee) | (model.flags & STD_SETS_ERRNO ? CALL_SETS_ERRNO : 0) |
                    (model.flags & STD_ABORTS ? CALL_ABORTS : 0) |
                    (model.flags & STD_READS_CLOCK ? CALL_READS_CLOCK : 0);
    for (unsigned i = 0; i < result->arguments.length(); i++) {
        argument_use &use = result->arguments[i];
        std_use kind = i < model.uses.length() ? model.uses[i] : STD_READS;
        tree type = TREE_TYPE(gimple_call_arg(call, i)), target = target_of(type);
        if (FUNC_OR_METHOD_TYPE_P(target) || (!POINTER_TYPE_P(type) && !AGGREGATE_TYPE_P(type)))
            continue;
        use.reads = POINTER_TYPE_P(type) && kind != STD_CONSTRUCTS;
        use.writes = POINTER_TYPE_P(type) && kind >= STD_STEPS;
        use.reads_inner = AGGREGATE_TYPE_P(target) && kind != STD_LOCATES && kind != STD_CONSTRUCTS;
        use.writes_inner = use.reads_inner && kind >= STD_UPDATES;
        use.is_string = TREE_CODE(type) == POINTER_TYPE && TYPE_MAIN_VARIANT(target) == char_type_node &&
                        kind == STD_READS && i + 1 == result->arguments.length();
        if (AGGREGATE_TYPE_P(target) && TREE_CODE(target) != ARRAY_TYPE ? std_class_of(target) != STD_STREAM
                                                                        : TREE_CODE(type) == REFERENCE_TYPE)
            use.size = TYPE_SIZE_UNIT(target);
        use.stored.is_fresh = use.writes && AGGREGATE_TYPE_P(target);
        result->result.inside |= POINTER_TYPE_P(type) ? argument_bit(i) : 0;
        result->result.loaded_through |= AGGREGATE_TYPE_P(target) ? argument_bit(i) : 0;
    }
}

HOST_WIDE_INT offset_in_owner(const_tree reference) {
    tree field = TREE_CODE(reference) == COMPONENT_REF && lang_GNU_CXX() ? TREE_OPERAND(reference, 1) : NULL_TREE;
    if (!field || !POINTER_TYPE_P(TREE_TYPE(field)) ||
        !is_one_of(class_name(DECL_CONTEXT(field)), "_Vector_impl_data _Alloc_hider"))
        return -1;
    return is_from_std(field) ? int_byte_position(field) : -1;
}

static bool returns_element(tree function) {
    tree result = TREE_TYPE(TREE_TYPE(function));
    return class_of(function) && is_from_std(function) && POINTER_TYPE_P(result) && COMPLETE_TYPE_P(TREE_TYPE(result));
}

bool has_usual_layout(tree owner) {
    tree allocator = is_one_of(class_name(owner), "vector basic_string")
                         ? template_argument(owner, is_string(owner) ? 2 : 1)
                         : NULL_TREE;
    return allocator && TYPE_P(allocator) && !strcmp(class_name(allocator), "allocator") &&
           int_size_in_bytes(owner) > POINTER_SIZE_UNITS && template_argument(owner, 0) != boolean_type_node;
}

bool returns_own_storage(tree function) {
    if (!returns_element(function) ||
        !is_one_of(name_of(function), "operator[] at data c_str get operator* operator->"))
        return false;
    tree owner = class_of(function);
    if (!strcmp(class_name(owner), "unique_ptr"))
        return int_size_in_bytes(owner) == POINTER_SIZE_UNITS;
    return is_one_of(class_name(owner), "__shared_ptr __shared_ptr_access") || has_usual_layout(owner);
}

bool returns_own_length(tree function) {
    return class_of(function) && is_from_std(function) && is_one_of(name_of(function), "size length") &&
           has_usual_layout(class_of(function));
}

bool is_subscript(tree function) {
    return returns_element(function) && is_one_of(name_of(function), "operator[] at") &&
           (returns_own_storage(function) || !strcmp(class_name(class_of(function)), "deque"));
}

bool is_virtual_table_pointer(const_tree reference) {
    return reference && TREE_CODE(reference) == COMPONENT_REF && DECL_VIRTUAL_P(TREE_OPERAND(reference, 1));
}
