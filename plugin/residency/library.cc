/* The guards for a call whose body is not looked into.  */
#include "gcc-compat.h"

#include "residency/guards.h"

static const char *find_arguments(const gcall *call) {
    static const struct {
        const char *names, *arguments;
    } functions[] = {
#define LIBRARY(names, arguments) {" " names " ", arguments},
#include "residency/library.def"
#undef LIBRARY
    };
    tree callee = gimple_call_fndecl(call);
    if (!callee || !DECL_EXTERNAL(callee) || !(fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee)))
        return NULL;
    const char *name = name_of(callee);
    if (!strncmp(name, "__builtin_", strlen("__builtin_")))
        name += strlen("__builtin_");
    for (const auto &function : functions)
        if (strstr(function.names, ACONCAT((" ", name, " ", NULL))))
            return function.arguments;
    return NULL;
}

/* _FORTIFY_SOURCE gives some of them bodies, which say less than their names.  */
bool is_library_call(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    return find_arguments(call) || (callee && DECL_EXTERNAL(callee) && fndecl_built_in_p(callee));
}

namespace {

struct call_reader {
    gcall *call;
    vec<guard> *guards;

    tree argument(unsigned index) const {
        return index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : integer_zero_node;
    }
    void add(runtime_call which, spar_host_use use, tree address) {
        guards->safe_push({which, use, address, NULL_TREE, call, NULL, use == SPAR_HOST_DISCARDS});
    }
    void add_everything(spar_host_use use = SPAR_HOST_WRITES) {
        guards->safe_push(guard_on_everything(call, use));
    }
    void add_range(spar_host_use use, tree pointer, tree size);
    void add_string(tree pointer);
    void add_format(unsigned index);
    void add_word(unsigned index, const char *word);
    void add_built_in(attr_fnspec &spec);
};

tree object_behind(tree pointer) {
    return TREE_CODE(pointer) == ADDR_EXPR ? get_base_address(TREE_OPERAND(pointer, 0)) : NULL_TREE;
}

bool is_constant_data(tree pointer) {
    tree object = object_behind(pointer);
    return integer_zerop(pointer) ||
           (object && (CONSTANT_CLASS_P(object) || (VAR_P(object) && TREE_READONLY(object) && is_global_var(object))));
}

void call_reader::add_range(spar_host_use use, tree pointer, tree size) {
    tree object = object_behind(pointer);
    if (is_constant_data(pointer))
        return;
    if (size)
        guards->safe_push(guard_on_range(call, use, pointer, size));
    else if (object && DECL_P(object) && !DECL_EXTERNAL(object) && tree_fits_uhwi_p(DECL_SIZE_UNIT(object)))
        guards->safe_push(guard_on_range(call, use, build_fold_addr_expr(object), DECL_SIZE_UNIT(object)));
    else
        add_everything(use);
}

void call_reader::add_string(tree pointer) {
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
        add_everything();
    else if (!is_constant_data(pointer))
        add(RUNTIME_HOST_READS_STRING, SPAR_HOST_READS, pointer);
}

void call_reader::add_format(unsigned index) {
    const char *text = c_getstr(argument(index));
    add_string(argument(index++));
    if (!text || strchr(text, '$')) {
        for (; index < gimple_call_num_args(call); index++)
            if (POINTER_TYPE_P(TREE_TYPE(argument(index))))
                add_range(SPAR_HOST_WRITES, argument(index), NULL_TREE);
        return;
    }
    while ((text = strchr(text, '%'))) {
        size_t length = strspn(++text, "0123456789#+- '.*hlLqjzt");
        for (size_t i = 0; i < length; i++)
            index += text[i] == '*';
        char conversion = text[length];
        if (conversion == 's' && strcspn(text, ".l") > length)
            add_string(argument(index));
        else if (conversion && strchr("sSn", conversion))
            add_range(conversion == 'n' ? SPAR_HOST_WRITES : SPAR_HOST_READS, argument(index), NULL_TREE);
        index += conversion != '%' && conversion != 'm';
        text += length + (conversion != 0);
    }
}

bool is_standard_stream(tree stream) {
    if (TREE_CODE(stream) != SSA_NAME || !gimple_assign_load_p(SSA_NAME_DEF_STMT(stream)))
        return false;
    tree variable = gimple_assign_rhs1(SSA_NAME_DEF_STMT(stream));
    return VAR_P(variable) && (!strcmp(name_of(variable), "stdout") || !strcmp(name_of(variable), "stderr"));
}

tree pointee_size(const gcall *call, unsigned index) {
    tree type = type_argument_type(gimple_call_fntype(call), index + 1);
    return type && POINTER_TYPE_P(type) && COMPLETE_TYPE_P(TREE_TYPE(type)) ? TYPE_SIZE_UNIT(TREE_TYPE(type))
                                                                            : NULL_TREE;
}

void call_reader::add_word(unsigned index, const char *word) {
    tree size = ISDIGIT(word[1]) ? fold_convert(sizetype, argument(word[1] - '0')) : NULL_TREE;
    if (size && word[2] == '*')
        size = size_binop(MULT_EXPR, size, fold_convert(sizetype, argument(word[3] - '0')));
    switch (*word) {
    case 's':
        return add_string(argument(index));
    case 'f':
        return add_format(index);
    case 'o':
        return is_standard_stream(argument(index)) ? void() : add_everything();
    case 'r':
        return add_range(SPAR_HOST_READS, argument(index), size);
    case 'w':
        return add_range(SPAR_HOST_WRITES, argument(index), size);
    case 't':
        return add_range(SPAR_HOST_WRITES, argument(index), pointee_size(call, index));
    case 'b':
        return add(RUNTIME_HOST_ACCESS_BLOCK, SPAR_HOST_WRITES, argument(index));
    case 'd':
        return add(RUNTIME_HOST_ACCESS_BLOCK, SPAR_HOST_DISCARDS, argument(index));
    case '!':
        return add(RUNTIME_HOST_WAITS, SPAR_HOST_READS, NULL_TREE);
    }
}

/* A copy's source comes back before its target is dropped, as they may overlap.  */
void call_reader::add_built_in(attr_fnspec &spec) {
    bool fills = gimple_call_builtin_p(call, BUILT_IN_MEMCPY) || gimple_call_builtin_p(call, BUILT_IN_MEMMOVE) ||
                 gimple_call_builtin_p(call, BUILT_IN_MEMSET);
    for (unsigned i = gimple_call_num_args(call), size_index; i--;) {
        if (!POINTER_TYPE_P(TREE_TYPE(argument(i))))
            continue;
        if (!spec.arg_specified_p(i))
            return add_everything();
        if (!spec.arg_used_p(i))
            continue;
        tree size = spec.arg_max_access_size_given_by_arg_p(i, &size_index) ? argument(size_index)
                    : spec.arg_access_size_given_by_type_p(i)               ? pointee_size(call, i)
                                                                            : NULL_TREE;
        add_range(!spec.arg_maybe_written_p(i) ? SPAR_HOST_READS
                  : fills && size              ? SPAR_HOST_DISCARDS
                                               : SPAR_HOST_WRITES,
                  argument(i), size);
    }
}

bool touches_only_its_frame(const gcall *call) {
    if (gimple_call_fndecl(call) == runtime_function(RUNTIME_HOST_GUARDS_BLOCK))
        return true;
    for (built_in_function code : {BUILT_IN_STACK_SAVE, BUILT_IN_STACK_RESTORE, BUILT_IN_PREFETCH, BUILT_IN_VA_END})
        if (gimple_call_builtin_p(call, code))
            return true;
    return gimple_alloca_call_p(call) ||
           (gimple_call_internal_p(call) && !gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE));
}

} // namespace

void add_call_guards(gcall *call, vec<guard> *guards) {
    call_reader reader = {call, guards};
    attr_fnspec spec = gimple_call_fnspec(call);
    int flags = gimple_call_flags(call);
    if (const char *word = find_arguments(call)) {
        for (unsigned index = 0; *word; index++) {
            reader.add_word(index, word);
            word += strcspn(word, " ");
            word += *word == ' ';
        }
    } else if ((flags & ECF_CONST) || touches_only_its_frame(call)) {
        return;
    } else if (gimple_call_builtin_p(call, BUILT_IN_NORMAL) && spec.known_p() && !spec.global_memory_read_p() &&
               !spec.global_memory_written_p()) {
        reader.add_built_in(spec);
    } else {
        reader.add_everything(flags & ECF_PURE ? SPAR_HOST_READS : SPAR_HOST_WRITES);
    }
}
