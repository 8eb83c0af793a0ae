#include "gcc-compat.h"

#include "effects/calls/describe.h"
#include "syntax/markers.h"
#include "effects/calls/std.h"
#include "cxx/classes.h"

const char *called_name(const_tree function) {
    const char *name = name_of(function), prefix[] = "__builtin_";
    return strncmp(name, prefix, strlen(prefix)) ? name : name + strlen(prefix);
}

static const char *member_name(const_tree function, tree owner) {
    if (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function))
        return ggc_strdup(ACONCAT((DECL_CXX_DESTRUCTOR_P(function) ? "~" : "", class_name(owner), NULL)));
    return strstr(name_of(function), "__conv_op") ? "operator" : name_of(function);
}

/* Users know neither the library's base classes nor its private members. */
static const char *library_name(const_tree function, tree owner) {
    const char *scope = owner ? class_name(owner) : "", *own = owner ? member_name(function, owner) : name_of(function);
    bool hides_scope = !*scope || *scope == '_', hides_own = own[*own == '~'] == '_';
    if (hides_scope && hides_own)
        return "the C++ library";
    if (hides_scope && owner)
        return own;
    return ggc_strdup(ACONCAT(("std::", scope, hides_scope || hides_own ? "" : "::", hides_own ? "" : own, NULL)));
}

const char *shown_name(const_tree function) {
    tree owner = class_of(function);
    if (lang_GNU_CXX() && is_from_std(function))
        return library_name(function, owner);
    if (!owner || DECL_LAMBDA_FUNCTION_P(const_cast<tree>(function)) || !*class_name(owner))
        return called_name(function);
    const char *own = member_name(function, owner);
    return ggc_strdup(ACONCAT((class_name(owner), "::", own, NULL)));
}

bool is_in_libc_table(tree function) {
    return function && find_libc_row(function);
}

unsigned libc_flags(tree function) {
    const libc_row *row = function ? find_libc_row(function) : NULL;
    return row ? row->flags & ~ROW_FLAGS : 0;
}

const char *standard_stream(const_tree operand) {
    static const char *const names[] = {"stdin", "stdout", "stderr"};
    for (unsigned descriptor = 0; descriptor < ARRAY_SIZE(names); descriptor++) {
        if (TREE_CODE(operand) == INTEGER_CST && INTEGRAL_TYPE_P(TREE_TYPE(operand)) &&
            !compare_tree_int(operand, descriptor))
            return names[descriptor];
        if (VAR_P(operand) && DECL_EXTERNAL(operand) && !strcmp(name_of(operand), names[descriptor]))
            return names[descriptor];
    }
    return NULL;
}

const char *named_file(tree path) {
    const char *name = POINTER_TYPE_P(TREE_TYPE(path)) ? c_getstr(path) : NULL;
    if (!name)
        return NULL;
    if (!strcmp(name, "/dev/stdout"))
        return "stdout";
    if (!strncmp(name, "/dev/", strlen("/dev/")) && strncmp(name, "/dev/shm/", strlen("/dev/shm/")))
        return NULL;
    while (!strncmp(name, "./", strlen("./")))
        name += strlen("./");

    const char *quoted = ACONCAT(("\"", name, "\"", NULL));
    static hash_map<nofree_string_hash, const char *> lasting;
    if (const char **found = lasting.get(quoted))
        return *found;
    quoted = xstrdup(quoted);
    lasting.put(quoted, quoted);
    return quoted;
}

bool is_file_type(const_tree type) {
    tree tag = TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
    return tag && (id_equal(tag, "_IO_FILE") || id_equal(tag, "__dirstream"));
}

static bool has_body(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    return gimple_has_body_p(node ? node->ultimate_alias_target()->decl : function);
}

/* The first argument of such a call is the address of the loop's descriptor. */
static tree body_of_marked_loop(const gcall *call) {
    tree first = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 0) : NULL_TREE;
    if (!first || TREE_CODE(first) != ADDR_EXPR || !VAR_P(TREE_OPERAND(first, 0)))
        return NULL_TREE;
    tree attribute = lookup_attribute("spar body", DECL_ATTRIBUTES(TREE_OPERAND(first, 0)));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

call_description::call_description(const gcall *call, tree target)
    : kind(CALL_KNOWN), callee(target ? target : gimple_call_fndecl(call)), result(), flags(0), loop_body(NULL_TREE) {
    const libc_row *row = callee ? find_libc_row(callee) : NULL;
    model = row || (cfun && gimple_in_ssa_p(cfun)) ? NULL : find_std_function(callee);
    if (callee && !row && !model && has_body(callee)) {
        kind = CALL_BODY;
        return;
    }
    arguments.safe_grow_cleared(gimple_call_num_args(call));
    if (is_marker(call))
        return;
    int ecf_flags = target ? flags_from_decl_or_type(target) : gimple_call_flags(call);
    if (!gimple_call_internal_p(call) && !(ecf_flags & (ECF_CONST | ECF_PURE)))
        flags |= CALL_SETS_ERRNO;

    if (gimple_call_internal_p(call)) {
        describe_internal_call(call, this);
    } else if (model) {
        describe_std_call(call, *model, this);
    } else if (row) {
        describe_by_row(call, *row, this);
    } else if (callee && fndecl_built_in_p(callee)) {
        describe_built_in(call, this);
    } else {
        describe_by_prototype(call, ecf_flags, this);
        loop_body = body_of_marked_loop(call);
    }
}

void call_description::forget_body(const gcall *call) {
    gcc_assert(kind == CALL_BODY);
    int ecf_flags = flags_from_decl_or_type(callee);
    arguments.safe_grow_cleared(gimple_call_num_args(call));
    flags = ecf_flags & (ECF_CONST | ECF_PURE) ? 0 : CALL_SETS_ERRNO;
    describe_by_prototype(call, ecf_flags, this);
}

void call_description::use_prototype(const gcall *call) {
    gcc_assert(kind == CALL_BODY);
    arguments.safe_grow_cleared(gimple_call_num_args(call));
    describe_by_prototype(call, gimple_call_flags(call), this);
}

bool may_leave(const call_description &description) {
    if (description.flags & (CALL_EXITS | CALL_UNWINDS | CALL_ABORTS | CALL_FAILS_ASSERTION))
        return true;
    if (description.callee && fndecl_built_in_p(description.callee, BUILT_IN_TRAP))
        return true;
    return description.kind == CALL_KNOWN && (description.flags & CALL_IRREVERSIBLE) &&
           (flags_from_decl_or_type(description.callee) & ECF_NORETURN);
}

bool may_change_files(const call_description &description) {
    if (description.kind != CALL_KNOWN)
        return description.flags & CALL_EXTERNAL;
    for (const argument_use &use : description.arguments)
        if (use.changes_path || use.is_command || (use.is_path && (description.flags & CALL_IRREVERSIBLE)))
            return true;
    return description.flags & (CALL_MAKES_FILE | CALL_FORKS);
}

bool may_print(const call_description &description) {
    return description.flags & CALL_PRINTS;
}

bool checks_output(const gcall *call, const call_description &description) {
    return may_print(description) && gimple_call_lhs(call);
}

static bool uses_buffer_itself(tree function) {
    return function && DECL_EXTERNAL(function) && DECL_DECLARED_INLINE_P(function) &&
           strstr(name_of(function), "_unlocked") && !lookup_attribute("always_inline", DECL_ATTRIBUTES(function));
}

file_use inline_file_use(const call_description &description) {
    if (description.kind != CALL_KNOWN || !(description.flags & CALL_EXTERNAL) ||
        !uses_buffer_itself(description.callee))
        return FILE_NONE;
    for (const argument_use &use : description.arguments)
        if (use.file)
            return use.file;
    return description.arguments.is_empty() ? FILE_INPUT : FILE_OUTPUT;
}

bool has_unseen_callers(tree function) {
    return !MAIN_NAME_P(DECL_NAME(function)) && (TREE_PUBLIC(function) || cgraph_node::get(function)->address_taken);
}

bool is_whole_program() {
    bool has_main = false;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        has_main |= node->definition && MAIN_NAME_P(DECL_NAME(node->decl));
        if (!node->definition && node->callers && !DECL_IN_SYSTEM_HEADER(node->decl) && !DECL_ARTIFICIAL(node->decl) &&
            !is_in_libc_table(node->decl))
            return false;
    }
    return has_main;
}
