/* A call of the program's own function passes its pointers on.  A library's is judged by its prototype. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "syntax/shapes.h"
#include "mpi/needs.h"
#include "mpi/scanner.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "syntax/stages.h"

static tree parameter_type(const gcall *call, unsigned index) {
    tree types = gimple_call_fntype(call) ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
    tree entry = chain_index(index, types);
    return entry && !VOID_TYPE_P(TREE_VALUE(entry)) ? TREE_VALUE(entry) : NULL_TREE;
}

/* Whether the integers that a library is given may count more than one element behind a pointer. */
static bool may_count_elements(const gcall *call, tree pointer, tree parameter) {
    bool counts_bytes = VOID_TYPE_P(TREE_TYPE(parameter));
    if (!counts_bytes && RECORD_OR_UNION_TYPE_P(TREE_TYPE(parameter)))
        return false;
    HOST_WIDE_INT product = 1;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree type = parameter_type(call, i), argument = gimple_call_arg(call, i);
        if (!type || !INTEGRAL_TYPE_P(type) || (counts_bytes && TYPE_PRECISION(type) != POINTER_SIZE))
            continue;
        if (!tree_fits_uhwi_p(argument) || tree_to_uhwi(argument) > INT_MAX || product > INT_MAX)
            return true;
        product *= tree_to_uhwi(argument);
    }
    return counts_bytes ? passes_first(TREE_TYPE(pointer), product) : product > 1;
}

/* strtok only cuts a string up.  GCC has already turned strcpy and strcat of a literal into memcpy. */
static bool may_lengthen_string(const gcall *call, const call_description &description, unsigned index) {
    const argument_use &use = description.arguments[index];
    if (use.is_string)
        return use.writes && !(use.reads && (description.result.inside & argument_bit(index)));
    if (!use.is_whole || use.stored.loaded_through != argument_bit(index + 1))
        return false;
    tree source = gimple_call_arg(call, index + 1);
    return TREE_CODE(source) == ADDR_EXPR && TREE_CODE(get_base_address(TREE_OPERAND(source, 0))) == STRING_CST;
}

/* Whether characters that it is given are a string to it, rather than any bytes. */
static bool takes_string(const call_description &description, const argument_use &use, tree target) {
    if (use.is_string || (!use.writes && TYPE_MAIN_VARIANT(target) == char_type_node))
        return true;
    return description.kind == CALL_KNOWN &&
           (!(description.flags & CALL_EXTERNAL) || use.file || description.arguments[0].is_descriptor);
}

static bool has_integer_argument(const gcall *call) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            return true;
    return false;
}

/* Whether the callee may go past the element or the string that it is given.  A struct with no count beside it is
   taken to be one. */
static bool may_pass_first(const gcall *call, const call_description &description, unsigned index) {
    const argument_use &use = description.arguments[index];
    tree pointer_type = TREE_TYPE(gimple_call_arg(call, index));
    if (!POINTER_TYPE_P(pointer_type) || is_stage(description.callee) || use.file)
        return false;
    bool is_struct = RECORD_OR_UNION_TYPE_P(TREE_TYPE(pointer_type));
    if (description.kind != CALL_KNOWN)
        return !is_struct || has_integer_argument(call);
    if (use.frees && description.result.is_fresh)
        return true;
    if ((!use.reads && !use.writes) || use.is_string)
        return false;
    if (!use.size)
        return !is_struct || has_integer_argument(call);
    return !tree_fits_shwi_p(use.size) || passes_first(pointer_type, tree_to_shwi(use.size));
}

static unsigned uses_by_library(const gcall *call, const call_description &description, unsigned index,
                                bool is_system) {
    const argument_use &use = description.arguments[index];
    tree argument = gimple_call_arg(call, index), type = parameter_type(call, index);
    if (use.is_atomic && description.kind == CALL_KNOWN)
        return SPAR_USE_ATOMIC;
    unsigned uses = use.writes || use.frees ? SPAR_USE_WRITTEN : 0;
    if (may_pass_first(call, description, index))
        uses |= SPAR_USE_UNBOUNDED;
    bool lengthens = is_system && may_lengthen_string(call, description, index);
    if (!type || !POINTER_TYPE_P(type))
        return uses | (lengthens ? SPAR_USE_GROWN : SPAR_USE_SCANNED);
    if (description.kind == CALL_KNOWN && !use.reads && !use.writes)
        return uses;
    if (is_stage(description.callee))
        return uses;
    if (may_count_elements(call, argument, type))
        uses |= SPAR_USE_INDEXED;
    if (lengthens)
        return uses | SPAR_USE_GROWN;
    tree target = strip_array_types(TREE_TYPE(type));
    if (is_system && TYPE_MAIN_VARIANT(target) == char_type_node && (!use.writes || use.is_string))
        uses |= SPAR_USE_SCANNED;
    if (use.writes)
        uses |= SPAR_USE_STORED;
    return is_system && takes_string(description, use, target) ? uses : uses | SPAR_USE_HANDED;
}

static void open_type(scanner *scan, tree type, name_key library) {
    for_each_reachable_struct(type, [&](tree record) {
        add_fact(scan->result,
                 {.key = type_key(record), .uses = SPAR_USE_OPENED, .library = library, .source = 0, .inherited = 0},
                 scan->location);
    });
}

/* Whether the library may look at any member of a struct that it is given. */
static bool may_open(const call_description &description, const argument_use &use) {
    if (description.kind != CALL_KNOWN)
        return true;
    return (use.reads || use.writes) && !use.file && !use.is_whole && !fndecl_built_in_p(description.callee);
}

static void scan_library_call(scanner *scan, gcall *call, const call_description &description, vec<origin> *result) {
    if (scan->records)
        note_needs_of_library_call(call, description, scan->result, scan->location);
    const pointer_outcome &returned = description.result;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (!returned.is_fresh && ((returned.same_as | returned.inside) & argument_bit(i)) &&
            POINTER_TYPE_P(gimple_call_return_type(call)))
            find_origins(scan, argument, TREE_TYPE(argument), result);
        if (!scan->records)
            continue;
        origins from;
        find_origins(scan, argument, TREE_TYPE(argument), &from);
        if (!from.is_empty())
            record_flow(scan, from,
                        {.key = 0,
                         .uses = uses_by_library(call, description, i, true),
                         .library = 0,
                         .source = 0,
                         .inherited = 0});
        if (may_open(description, description.arguments[i]))
            open_type(scan, TREE_TYPE(argument), 0);
    }
}

static void pass_argument(scanner *scan, gcall *call, const call_description &description, unsigned index,
                          name_key callee_key) {
    bool may_be_library = description.kind != CALL_BODY;
    tree argument = gimple_call_arg(call, index), type = parameter_type(call, index), callee = gimple_call_fndecl(call);
    origins from;
    find_origins(scan, argument, type ? type : TREE_TYPE(argument), &from);
    const name_key *own = scan->scope && is_stage(callee) ? scan->scope->variables.get(argument) : NULL;
    if (own && scan->scope->ignores_arguments && !from.is_empty() && from[0].key == *own)
        from.ordered_remove(0);
    tree length = parameter_of(callee, index).count;
    if (length && !integer_onep(length))
        record_flow(scan, from, {.key = 0, .uses = SPAR_USE_INDEXED, .library = 0, .source = 0, .inherited = 0});
    unsigned uses = may_be_library && !from.is_empty() ? uses_by_library(call, description, index, false) : 0;
    record_flow(
        scan, from,
        {.key = 0, .uses = uses, .library = callee_key, .source = parameter_key(callee_key, index), .inherited = 0});
    if (may_be_library)
        open_type(scan, TREE_TYPE(argument), callee_key);
}

void scan_call(scanner *scan, gcall *call, vec<origin> *result) {
    if (gimple_call_internal_p(call))
        return;
    tree callee = gimple_call_fndecl(call);
    call_description description(call);
    if (scan->records) {
        note_needs_of_throw(call, scan->result, scan->location);
        note_needs_of_first_use(call, scan->result, scan->location);
        note_needs_of_cxx_locale(call, scan->result, scan->location);
    }
    if (callee && is_library_function(callee)) {
        if (description.kind == CALL_BODY)
            description.forget_body(call);
        return scan_library_call(scan, call, description, result);
    }
    name_key key = callee ? symbol_key(callee) : signature_key(gimple_call_fntype(call));
    result->safe_push({.key = result_key(key), .passes = POINTER_USES});
    if (!scan->records)
        return;
    add_uses(scan->result, key, SPAR_USE_NAMED, scan->location);
    if (description.kind != CALL_BODY)
        note_needs_of_unseen_call(callee ? key : 0, scan->result, scan->location);
    if (gimple_call_lhs(call) && !(callee && gimple_has_body_p(callee)))
        open_type(scan, TREE_TYPE(gimple_call_lhs(call)), key);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        pass_argument(scan, call, description, i, key);
}
