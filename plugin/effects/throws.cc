#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/throws.h"
#include "except.h"
#include "effects/calls.h"

static hash_map<const gimple *, throw_kind> stated;
static hash_map<tree, throw_kind> known;

namespace {

struct throw_search {
    hash_set<tree> visited;
    bool trusts_other_files = false;

    throw_kind from_other_file(throw_kind kind) const {
        return trusts_other_files ? NEVER_THROWS : kind;
    }
};

} // namespace

static throw_kind thrown_by(const gimple *statement, bool is_in_library, throw_search *search);

static bool catches_all(eh_region region) {
    return region->type == ERT_TRY && region->u.eh_try.last_catch && !region->u.eh_try.last_catch->type_list;
}

static eh_region region_around(function *body, const gimple *statement) {
    return get_eh_region_from_lp_number_fn(body, lookup_stmt_eh_lp_fn(body, statement));
}

/* The library catches only to clean up, and then throws again. */
static bool may_escape(function *body, const gimple *statement, bool is_in_library) {
    for (eh_region region = region_around(body, statement); region; region = region->outer)
        if (region->type == ERT_MUST_NOT_THROW || (catches_all(region) && !is_in_library))
            return false;
    return true;
}

static bool is_from_c(tree function) {
    return strncmp(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)), "_Z", strlen("_Z"));
}

static throw_kind thrown_by_function(tree callee, throw_search *search);

/* A C library throws only through a function of the program's that it has been given. */
static throw_kind thrown_by_callbacks(throw_search *search) {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (node->address_taken && TREE_CODE(TREE_TYPE(node->decl)) == FUNCTION_TYPE &&
            !DECL_IN_SYSTEM_HEADER(node->decl) && thrown_by_function(node->decl, search) >= MAY_THROW)
            return THROWS;
    return NEVER_THROWS;
}

static throw_kind thrown_by_unseen(tree callee, throw_search *search) {
    if (DECL_IN_SYSTEM_HEADER(callee))
        return is_from_c(callee) ? thrown_by_callbacks(search) : THROWS_ON_FAILURE;
    return is_from_c(callee) ? std::max(search->from_other_file(THROWS_IF_CXX), thrown_by_callbacks(search))
                             : search->from_other_file(MAY_THROW);
}

static throw_kind thrown_by_function(tree callee, throw_search *search) {
    if (const throw_kind *found = search->trusts_other_files ? NULL : known.get(callee))
        return *found;
    if (TREE_NOTHROW(callee) || search->visited.add(callee))
        return NEVER_THROWS;
    throw_kind kind = NEVER_THROWS;
    if (const std_function *model = find_std_function(callee)) {
        kind = model->flags & STD_THROWS ? THROWS : model->calls_unknown ? MAY_THROW : THROWS_ON_FAILURE;
        bool only_looks =
            !model->uses.is_empty() && model->uses[0] == STD_LOCATES && !has_lifetime(TREE_TYPE(TREE_TYPE(callee)));
        kind = only_looks && kind == THROWS_ON_FAILURE ? NEVER_THROWS : kind;
        for (tree callback : model->callbacks)
            kind = std::max(kind, thrown_by_function(callback, search));
        return kind;
    }
    if (DECL_IS_REPLACEABLE_OPERATOR(callee) || id_equal(DECL_NAME(callee), "__cxa_throw_bad_array_new_length"))
        return THROWS_ON_FAILURE;
    if (is_in_libc_table(callee) || fndecl_built_in_p(callee))
        return is_one_of(name_of(callee), "__cxa_throw __cxa_bad_cast __cxa_bad_typeid") ? THROWS : NEVER_THROWS;
    function *body = body_of(callee);
    if (!body)
        return thrown_by_unseen(callee, search);
    bool is_in_library = is_from_std(callee);
    for (gimple *statement : statements_of(body))
        if (kind != THROWS && is_gimple_call(statement) && may_escape(body, statement, is_in_library))
            kind = std::max(kind, thrown_by(statement, is_in_library, search));
    return kind;
}

static throw_kind thrown_by(const gimple *statement, bool is_in_library, throw_search *search) {
    if (const throw_kind *found = stated.get(statement))
        return *found;
    const gcall *call = dyn_cast<const gcall *>(statement);
    if (!call || gimple_call_internal_p(call) || gimple_call_flags(call) & ECF_NOTHROW)
        return NEVER_THROWS;
    if (tree callee = gimple_call_fndecl(call)) {
        if (id_equal(DECL_NAME(callee), "__cxa_rethrow"))
            return is_in_library ? NEVER_THROWS : THROWS;
        return thrown_by_function(callee, search);
    }
    auto_vec<tree> overriders;
    find_overriders(call, &overriders);
    throw_kind kind = search->from_other_file(MAY_THROW);
    for (tree overrider : overriders)
        kind = std::max(kind, thrown_by_function(overrider, search));
    return kind;
}

/* What is found for the functions on the way may lack what lies behind a cycle, so only the first is kept. */
throw_kind thrown_by(const gimple *statement) {
    if (!flag_exceptions)
        return NEVER_THROWS;
    if (!is_gimple_call(statement))
        return is_a<const gresx *>(statement) || stmt_could_throw_p(cfun, const_cast<gimple *>(statement))
                   ? THROWS
                   : NEVER_THROWS;
    throw_search search;
    throw_kind kind = thrown_by(statement, false, &search);
    tree callee = gimple_call_fndecl(statement);
    if (callee && search.visited.contains(callee))
        known.put(callee, kind);
    return kind;
}

bool throws_within_file(const gimple *statement) {
    throw_search search;
    search.trusts_other_files = true;
    return is_gimple_call(statement) ? thrown_by(statement, false, &search) : thrown_by(statement);
}

void set_thrown(const gimple *statement, throw_kind kind) {
    stated.put(statement, kind);
}

bool has_handler(function *body) {
    eh_region region;
    FOR_ALL_EH_REGION_FN(region, body)
    if (region->type == ERT_TRY)
        return true;
    return false;
}

static handler_place find_handler(tree function, const gimple *statement, hash_set<tree> *visited) {
    for (eh_region region = region_around(DECL_STRUCT_FUNCTION(function), statement); region; region = region->outer)
        if (region->type == ERT_MUST_NOT_THROW || (region->type == ERT_TRY && !is_from_std(function)))
            return region->type == ERT_TRY ? HANDLER_IN_FILE : NO_HANDLER;
    if (visited->add(function))
        return NO_HANDLER;
    cgraph_node *node = cgraph_node::get(function), *other;
    bool is_passed_on = node->address_taken || node->has_aliases_p();
    if (is_passed_on)
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (other)
            if (!is_from_std(other->decl) && has_handler(other->get_fun()))
                return HANDLER_IN_FILE;
    bool is_open = is_passed_on || (has_unseen_callers(function) && !is_whole_program());
    handler_place place = is_open ? HANDLER_ELSEWHERE : NO_HANDLER;
    for (cgraph_edge *call = node->callers; call && place != HANDLER_IN_FILE; call = call->next_caller)
        if (call->call_stmt)
            place = std::max(place, find_handler(call->caller->decl, call->call_stmt, visited));
    return place;
}

handler_place find_handler(tree function, const gimple *statement) {
    hash_set<tree> visited;
    return find_handler(function, statement, &visited);
}

bool may_throw_library_type(tree function) {
    if (!flag_exceptions || TREE_NOTHROW(function) || !DECL_IN_SYSTEM_HEADER(function) || is_from_c(function) ||
        DECL_IS_REPLACEABLE_OPERATOR(function))
        return false;
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    return !is_from_std(function) || strstr(symbol, "filesystem") || strstr(symbol, "regex");
}

bool is_seen_to_throw(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    const std_function *model = find_std_function(callee);
    return model ? model->flags & STD_THROWS : callee && !strcmp(name_of(callee), "__cxa_throw");
}

bool may_run_out_of_memory(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    return callee &&
           (DECL_IS_REPLACEABLE_OPERATOR(callee) || find_std_function(callee) ||
            (is_from_std(callee) && !body_of(callee))) &&
           thrown_by(call) >= THROWS_ON_FAILURE && may_escape(cfun, call, false);
}
