/* All that a declaration allows a function to do.  Memory behind an argument that is not const may be written, through
   inner pointers too, and a pointer that comes back may lead into any argument.  Attributes narrow that. */
#include "gcc-compat.h"

#include "effects/calls/describe.h"
#include "effects/summaries/types.h"

static tree function_type(const gcall *call, tree callee) {
    return callee ? TREE_TYPE(callee) : gimple_call_fntype(call);
}

tree declared_type(const gcall *call, tree callee, unsigned index) {
    tree signature = function_type(call, callee);
    tree entry = signature ? chain_index(index, TYPE_ARG_TYPES(signature)) : NULL_TREE;
    tree type = entry && !VOID_TYPE_P(TREE_VALUE(entry)) ? TREE_VALUE(entry) : TREE_TYPE(gimple_call_arg(call, index));
    /* A union of pointers to each kind of sockaddr is passed as its first member. */
    return TREE_CODE(type) == UNION_TYPE && TYPE_TRANSPARENT_AGGR(type) ? TREE_TYPE(first_field(type)) : type;
}

void use_as_declared(tree type, argument_use *use) {
    tree target = strip_array_types(TREE_TYPE(type));
    use->is_called = FUNC_OR_METHOD_TYPE_P(target);
    use->is_atomic = TYPE_ATOMIC(target);
    use->reads = !use->is_called;
    use->writes = !use->is_called && !TYPE_READONLY(target);
}

static void describe_argument(tree type, bool may_write, argument_use *use) {
    if (POINTER_TYPE_P(type)) {
        use_as_declared(type, use);
        use->writes &= may_write;
        use->reads_inner = use->reads && may_contain_pointers(TREE_TYPE(type));
        use->writes_inner = use->writes && use->reads_inner;
        if (is_file_type(TREE_TYPE(type)))
            use->file = FILE_EITHER;
    } else if (AGGREGATE_TYPE_P(type)) {
        use->reads_inner = may_contain_pointers(type);
        use->writes_inner = may_write && use->reads_inner;
    }
    use->escapes = may_write && (POINTER_TYPE_P(type) || use->reads_inner);
}

/* access(read_only, 1, 2): the first argument is only read, and the second counts its elements. */
static void apply_access_attributes(const gcall *call, tree type, call_description *result) {
    if (!lookup_attribute("access", TYPE_ATTRIBUTES(type)))
        return;
    rdwr_map accesses;
    init_attr_rdwr_indices(&accesses, TYPE_ATTRIBUTES(type));
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        const attr_access *access = accesses.get(i);
        /* GCC makes internal ones for array parameters, whose bounds promise nothing. */
        if (!access || access->ptrarg != i || access->internal_p || !is_pointer_argument(call, i))
            continue;
        argument_use &use = result->arguments[i];
        use.reads &= access->mode == access_read_only || access->mode == access_read_write;
        use.writes &= access->mode == access_write_only || access->mode == access_read_write;
        use.reads_inner &= use.reads;
        use.writes_inner &= use.reads && use.writes;
        if (access->sizarg >= gimple_call_num_args(call))
            continue;
        tree element = TYPE_SIZE_UNIT(TREE_TYPE(declared_type(call, result->callee, i)));
        if (element && TREE_CODE(element) != INTEGER_CST)
            continue;
        use.size = fold_convert(sizetype, gimple_call_arg(call, access->sizarg));
        if (element)
            use.size = fold_build2(MULT_EXPR, sizetype, use.size, element);
    }
}

static void apply_fnspec(const gcall *call, call_description *result) {
    attr_fnspec spec = gimple_call_fnspec(call);
    if (!spec.known_p())
        return;
    for (unsigned i = 0; i < gimple_call_num_args(call) && spec.arg_specified_p(i); i++) {
        argument_use &use = result->arguments[i];
        use.reads &= spec.arg_maybe_read_p(i);
        use.writes &= spec.arg_maybe_written_p(i);
        use.reads_inner &= use.reads && !spec.arg_direct_p(i);
        use.writes_inner &= use.writes && !spec.arg_direct_p(i);
        use.escapes &= !spec.arg_noescape_p(i);
    }
}

/* Libraries often leave the attribute off their own gzprintf. */
static void apply_format(const gcall *call, tree type, call_description *result) {
    if (!stdarg_p(type))
        return;
    tree attribute = lookup_attribute("format", TYPE_ATTRIBUTES(type));
    const char *style = attribute        ? IDENTIFIER_POINTER(TREE_VALUE(TREE_VALUE(attribute)))
                        : result->callee ? name_of(result->callee)
                                         : "";
    unsigned index = type_num_arguments(type) - 1;
    bool prints = strstr(style, "printf");
    if ((!prints && !(attribute && strstr(style, "scanf"))) || !is_pointer_argument(call, index))
        return;
    tree position = attribute ? TREE_VALUE(TREE_CHAIN(TREE_VALUE(attribute))) : NULL_TREE;
    if (position && (TREE_CODE(position) != INTEGER_CST || compare_tree_int(position, index + 1)))
        return;
    for (unsigned i = index; i < gimple_call_num_args(call); i++)
        result->arguments[i] = {};
    result->arguments[index].reads = true;
    result->arguments[index].is_string = int_size_in_bytes(TREE_TYPE(declared_type(call, result->callee, index))) == 1;
    if (prints)
        describe_printf_arguments(call, index, result);
    else
        describe_scanf_arguments(call, index, result);
}

/* Whether a pointer to `target` may lead into an argument that points at `given`.  A handle lends anything, and a
   buffer lends its elements.  No handle lies in the name or the bytes that it was made from. */
static bool may_lend(tree given, tree target) {
    given = strip_array_types(given);
    target = strip_array_types(target);
    if (FUNC_OR_METHOD_TYPE_P(given) || FUNC_OR_METHOD_TYPE_P(target) || is_file_type(given))
        return false;
    if (RECORD_OR_UNION_TYPE_P(given))
        return true;
    if (RECORD_OR_UNION_TYPE_P(target) || POINTER_TYPE_P(given) != POINTER_TYPE_P(target))
        return false;
    if (VOID_TYPE_P(target))
        return VOID_TYPE_P(given) ||
               (int_size_in_bytes(given) == 1 && (TYPE_READONLY(target) || !TYPE_READONLY(given)));
    return VOID_TYPE_P(given) || int_size_in_bytes(given) == int_size_in_bytes(target);
}

/* Of what it may only read, `new_encoder(const struct settings *)` lends nothing that may be written. */
static bool is_named_as_constructor(tree function) {
    for (const char *verb : {"new", "create", "alloc", "open", "dup", "clone", "copy"})
        if (strcasestr(name_of(function), verb))
            return true;
    return false;
}

bool may_point_into(const gcall *call, tree callee, unsigned index, tree type) {
    tree given = declared_type(call, callee, index);
    if (!POINTER_TYPE_P(given))
        return false;
    bool drops_const = TYPE_READONLY(TREE_TYPE(given)) && !TYPE_READONLY(TREE_TYPE(type));
    return may_lend(TREE_TYPE(given), TREE_TYPE(type)) && !(drops_const && callee && is_named_as_constructor(callee));
}

static pointer_outcome anywhere_in_arguments(const gcall *call, const call_description &description) {
    pointer_outcome outcome = {};
    outcome.is_fresh = true;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        const argument_use &use = description.arguments[i];
        if (is_pointer_argument(call, i) && !use.is_called)
            outcome.inside |= argument_bit(i);
        if (use.reads_inner)
            outcome.loaded_through |= argument_bit(i);
    }
    return outcome;
}

/* malloc(release) says that the caller must release the result, so it is the caller's own too. */
static bool returns_new_memory(const gcall *call, int ecf_flags, tree callee) {
    return (ecf_flags & ECF_MALLOC) || (gimple_call_return_flags(call) & ERF_NOALIAS) ||
           (callee && lookup_attribute("malloc", DECL_ATTRIBUTES(callee)));
}

void describe_by_prototype(const gcall *call, int ecf_flags, call_description *result) {
    tree type = function_type(call, result->callee);
    bool returns_pointers = !VOID_TYPE_P(TREE_TYPE(type)) && may_contain_pointers(TREE_TYPE(type));
    bool may_write = !(ecf_flags & (ECF_CONST | ECF_PURE));
    result->kind = result->callee ? CALL_PROTOTYPE : CALL_INDIRECT;
    if (ecf_flags & ECF_CONST) {
        if (!returns_pointers)
            result->kind = CALL_KNOWN;
    } else {
        for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
            tree declared = declared_type(call, result->callee, i);
            bool is_declared_right = POINTER_TYPE_P(declared) == is_pointer_argument(call, i);
            describe_argument(is_declared_right ? declared : TREE_TYPE(gimple_call_arg(call, i)), may_write,
                              &result->arguments[i]);
        }
        apply_format(call, type, result);
        apply_access_attributes(call, type, result);
        apply_fnspec(call, result);
    }
    pointer_outcome anywhere = anywhere_in_arguments(call, *result);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree declared = declared_type(call, result->callee, i);
        if (result->arguments[i].writes && POINTER_TYPE_P(declared) && may_contain_pointers(TREE_TYPE(declared)))
            result->arguments[i].stored = anywhere;
    }
    if (returns_pointers && !returns_new_memory(call, ecf_flags, result->callee))
        result->result = anywhere;
    else
        result->result.is_fresh = result->kind != CALL_KNOWN && !VOID_TYPE_P(TREE_TYPE(type));
    if (may_write)
        result->flags |= CALL_EXTERNAL | CALL_EXITS | CALL_SYNCHRONIZES;
}
