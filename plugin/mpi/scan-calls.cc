/* A call of the program's own function passes its pointers on.  A library's is judged by its prototype. */
#include "gcc-compat.h"

#include "effects/libc.h"
#include "syntax/shapes.h"
#include "mpi/scanner.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "syntax/stages.h"

static const char GROWING[] =
    " strcpy strncpy stpcpy stpncpy strcat strncat sprintf snprintf vsprintf vsnprintf fgets ";
static const char OPENING[] =
    " open open64 openat creat socket socketpair accept pipe pipe2 fileno mkstemp memfd_create ";
static const char ON_DESCRIPTORS[] =
    " read pread pread64 readv preadv write pwrite pwrite64 writev pwritev lseek lseek64 "
    "fstat fstat64 fsync ftruncate ioctl fcntl send sendto recv recvfrom close dup fdopen "
    "dprintf ";

/* Without the marks of builtins and of _FORTIFY_SOURCE. */
static bool is_listed(const char *list, const_tree function) {
    const char *name = name_of(function);
    if (!strncmp(name, "__builtin_", strlen("__builtin_")))
        name += strlen("__builtin_");
    name += strspn(name, "_");
    size_t length = strlen(name);
    if (length > strlen("_chk") && !strcmp(name + length - strlen("_chk"), "_chk"))
        length -= strlen("_chk");
    for (const char *word = list + 1; *word; word += strcspn(word, " ") + 1)
        if (!strncmp(word, name, length) && word[length] == ' ')
            return true;
    return false;
}

static bool starts_with(const_tree function, const char *prefix) {
    const char *name = name_of(function);
    if (!strncmp(name, "__builtin_", strlen("__builtin_")))
        name += strlen("__builtin_");
    return !strncmp(name + strspn(name, "_"), prefix, strlen(prefix));
}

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

/* GCC has already turned strcpy and strcat of a literal into memcpy. */
static bool writes_string(const gcall *call) {
    tree source = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 1) : null_pointer_node;
    bool is_literal =
        TREE_CODE(source) == ADDR_EXPR && TREE_CODE(get_base_address(TREE_OPERAND(source, 0))) == STRING_CST;
    return is_listed(GROWING, gimple_call_fndecl(call)) ||
           (is_literal && starts_with(gimple_call_fndecl(call), "memcpy"));
}

static unsigned uses_by_library(const gcall *call, unsigned index, bool is_system) {
    tree callee = gimple_call_fndecl(call), argument = gimple_call_arg(call, index), type = parameter_type(call, index);
    if (callee && (starts_with(callee, "atomic_") || starts_with(callee, "sync_")))
        return index ? 0 : SPAR_USE_ATOMIC;
    if (!type || !POINTER_TYPE_P(type))
        return SPAR_USE_SCANNED; /* extra arguments are mostly there to be printed */
    tree target = strip_array_types(TREE_TYPE(type));
    bool is_const = TYPE_READONLY(target) || gimple_call_flags(call) & (ECF_CONST | ECF_PURE);
    const libc_function *entry = callee ? find_libc_function(callee) : NULL;
    char letter = entry ? entry->arguments[MIN(index, strlen(entry->arguments) - 1)] : is_const ? 'r' : 'w';
    if (letter == '-')
        return 0;
    unsigned uses = letter == 'r' || is_const ? 0 : SPAR_USE_WRITTEN;
    if (letter == 'f' || is_stage(callee))
        return uses;
    if (may_count_elements(call, argument, type))
        uses |= SPAR_USE_INDEXED;
    if (is_system && index == 0 && writes_string(call))
        return uses | SPAR_USE_GROWN;
    if (is_system && TYPE_MAIN_VARIANT(target) == char_type_node && (is_const || starts_with(callee, "str")))
        uses |= SPAR_USE_SCANNED;
    if (uses & SPAR_USE_WRITTEN)
        uses |= SPAR_USE_STORED;
    bool takes_string = is_system && ((is_const && TYPE_MAIN_VARIANT(target) == char_type_node) || entry ||
                                      starts_with(callee, "str") || starts_with(callee, "mem"));
    return takes_string ? uses : uses | SPAR_USE_HANDED;
}

static void open_type(scanner *scan, tree type, name_key library) {
    for_each_reachable_struct(type, [&](tree record) {
        add_fact(scan->result, {type_key(record), SPAR_USE_OPENED, library, 0, 0}, scan->location);
    });
}

static void note_descriptors(scanner *scan, const gcall *call, tree callee) {
    if (is_listed(OPENING, callee))
        add_uses(scan->result, opening_key(), SPAR_USE_NAMED, scan->location);
    if (is_listed(ON_DESCRIPTORS, callee) && gimple_call_num_args(call) && !CONSTANT_CLASS_P(gimple_call_arg(call, 0)))
        add_uses(scan->result, descriptor_key(), SPAR_USE_NAMED, scan->location);
}

static void scan_library_call(scanner *scan, gcall *call, tree callee, vec<origin> *result) {
    const libc_function *entry = find_libc_function(callee);
    if (scan->records)
        note_descriptors(scan, call, callee);
    for (unsigned i = 0; i < gimple_call_num_args(call) && scan->records; i++) {
        tree argument = gimple_call_arg(call, i);
        origins from;
        find_origins(scan, argument, TREE_TYPE(argument), &from);
        if (!from.is_empty())
            record_flow(scan, from, {0, uses_by_library(call, i, true), 0, 0, 0});
        if (!entry && !fndecl_built_in_p(callee))
            open_type(scan, TREE_TYPE(argument), 0);
    }
    if (entry && gimple_call_num_args(call) && (entry->result == RETURNS_FIRST || entry->result == RETURNS_INSIDE))
        find_origins(scan, gimple_call_arg(call, 0), TREE_TYPE(gimple_call_arg(call, 0)), result);
}

static void pass_argument(scanner *scan, gcall *call, unsigned index, name_key callee_key, bool may_be_library) {
    tree argument = gimple_call_arg(call, index), type = parameter_type(call, index), callee = gimple_call_fndecl(call);
    origins from;
    find_origins(scan, argument, type ? type : TREE_TYPE(argument), &from);
    const name_key *own = scan->scope && is_stage(callee) ? scan->scope->variables.get(argument) : NULL;
    if (own && scan->scope->ignores_arguments && !from.is_empty() && from[0].key == *own)
        from.ordered_remove(0);
    tree length = parameter_of(callee, index).count;
    if (length && !integer_onep(length))
        record_flow(scan, from, {0, SPAR_USE_INDEXED, 0, 0, 0});
    unsigned uses = may_be_library && !from.is_empty() ? uses_by_library(call, index, false) : 0;
    record_flow(scan, from, {0, uses, callee_key, parameter_key(callee_key, index), 0});
    if (may_be_library)
        open_type(scan, TREE_TYPE(argument), callee_key);
}

void scan_call(scanner *scan, gcall *call, vec<origin> *result) {
    if (gimple_call_internal_p(call))
        return;
    tree callee = gimple_call_fndecl(call);
    if (callee && is_library_function(callee))
        return scan_library_call(scan, call, callee, result);
    name_key key = callee ? symbol_key(callee) : signature_key(gimple_call_fntype(call));
    result->safe_push({result_key(key), POINTER_USES});
    if (!scan->records)
        return;
    add_uses(scan->result, key, SPAR_USE_NAMED, scan->location);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        pass_argument(scan, call, i, key, !callee || !gimple_has_body_p(callee));
}
