#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/throws.h"
#include "emit/waiting-calls.h"
#include "except.h"
#include "roots.h"

/* On a function that has a call which fails if its item cannot be unwound. */
static const char MAY_FAIL[] = "spar may fail";

static const unsigned FALLIBLE_FLAGS = CALL_EXTERNAL | CALL_PRINTS;
static const unsigned ENDING_FLAGS = CALL_EXITS | CALL_ABORTS | CALL_FAILS_ASSERTION | CALL_RUNS_ONCE | CALL_UNWINDS;

static bool is_fallible_in_libc(tree function) {
    unsigned flags = libc_flags(function);
    return (flags & FALLIBLE_FLAGS && !(flags & CALL_READS_CLOCK)) ||
           (is_in_libc_table(function) &&
            is_one_of(called_name(function), "setenv unsetenv putenv clearenv initstate setstate"));
}

static bool waits_in_libc(tree function) {
    return libc_flags(function) & ENDING_FLAGS || is_fallible_in_libc(function);
}

static bool is_stream_operation(tree function) {
    tree types = TYPE_ARG_TYPES(TREE_TYPE(function));
    return lang_GNU_CXX() && types && POINTER_TYPE_P(TREE_VALUE(types)) && is_from_std(function) &&
           !DECL_CXX_DESTRUCTOR_P(function) && std_class_of(TREE_TYPE(TREE_VALUE(types))) == STD_STREAM;
}

/* While the file is parsed */

/* The `noexcept` operator looks at these functions' flags, so they keep them to the end of the file. */
static auto_vec<tree> nothrow_functions;

static void let_functions_throw(void *, void *) {
    while (!nothrow_functions.is_empty())
        TREE_NOTHROW(nothrow_functions.pop()) = false;
}

static tree find_waiting_call(tree *place, int *, void *data) {
    bool is_call = TREE_CODE(*place) == CALL_EXPR;
    tree function = is_call ? get_callee_fndecl(*place) : *place;
    if (!function || TREE_CODE(function) != FUNCTION_DECL)
        return NULL_TREE;
    bool is_c =
        DECL_EXTERNAL(function) && !class_of(function) && !(is_from_std(function) && !fndecl_built_in_p(function));
    bool may_fail = has_attribute(function, MAY_FAIL) || (is_c && is_fallible_in_libc(function));
    if (may_fail && !has_attribute(current_function_decl, MAY_FAIL))
        add_attribute(current_function_decl, MAY_FAIL);
    if (!is_c || !waits_in_libc(function))
        return NULL_TREE;
    if (TREE_NOTHROW(function) && !nothrow_functions.contains(function))
        nothrow_functions.safe_push(keep(function));
    if (is_call)
        TREE_NOTHROW(*place) = false;
    *static_cast<bool *>(data) = true;
    return NULL_TREE;
}

/* The front end has just found out whether the function can throw.  Its callers will go by that. */
static void prepare_function(void *function, void *) {
    tree decl = static_cast<tree>(function);
    if (!flag_exceptions)
        return;
    bool waits = false;
    walk_tree_without_duplicates(&DECL_SAVED_TREE(decl), find_waiting_call, &waits);
    if (pch_file) /* the list is not saved */
        let_functions_throw(NULL, NULL);
    if (!TREE_NOTHROW(decl) || (!waits && !is_stream_operation(decl)) || !lang_GNU_CXX() || is_declared_noexcept(decl))
        return;
    TREE_NOTHROW(decl) = false;
    add_attribute(decl, THROWS_NOTHING_ELSE);
}

void register_waiting_calls(const char *plugin) {
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, prepare_function, NULL);
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, let_functions_throw, NULL);
}

/* For the analyses */

static bool may_wait_in(tree function, hash_set<tree> *visited);

static bool may_wait(const gcall *call, hash_set<tree> *visited) {
    tree callee = gimple_call_fndecl(call);
    return !gimple_call_internal_p(call) && (!callee || may_wait_in(callee, visited));
}

/* __cxa_end_catch counts too: the unwinding starts again there, after a `catch (...)` has stopped it. */
static bool may_wait_in(tree function, hash_set<tree> *visited) {
    if (TREE_NOTHROW(function) || visited->add(function))
        return false;
    if (is_in_libc_table(function) || fndecl_built_in_p(function))
        return !DECL_IS_REPLACEABLE_OPERATOR(function);
    if (const std_function *model = find_std_function(function)) {
        for (tree callback : model->callbacks)
            if (may_wait_in(callback, visited))
                return true;
        return model->stream >= 0 || model->calls_unknown || model->flags & STD_RUNS_ONCE;
    }
    struct function *body = body_of(function);
    if (!body)
        return true;
    for (gimple *statement : statements_of(body))
        if (is_gimple_call(statement) && may_wait(as_a<gcall *>(statement), visited))
            return true;
    return false;
}

bool may_wait(const gcall *call) {
    hash_set<tree> visited;
    return may_wait(call, &visited);
}

/* After inlining */

/* A call there that has clean-ups looks in the tables like any other. */
static eh_region terminating_region(int pad) {
    eh_region region = get_eh_region_from_lp_number(pad);
    while (region && region->type == ERT_CLEANUP)
        region = region->outer;
    return region && region->type == ERT_MUST_NOT_THROW ? region : NULL;
}

static bool may_fail(tree callee) {
    return callee && (has_attribute(callee, MAY_FAIL) || is_fallible_in_libc(callee) || is_stream_operation(callee) ||
                      id_equal(DECL_NAME(callee), "spar_iostream_use"));
}

namespace {

class noexcept_pass : public gimple_opt_pass {
  public:
    noexcept_pass()
        : gimple_opt_pass({GIMPLE_PASS, "*spar_noexcept", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg, 0, 0, 0, 0}, g) {}

    opt_pass *clone() final override {
        return new noexcept_pass;
    }

    bool gate(function *code) final override {
        return code->eh && code->eh->region_tree;
    }

    unsigned execute(function *code) final override {
        bool has_changed = false;
        basic_block block;
        FOR_EACH_BB_FN (block, code) {
            gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_bb(block)));
            int pad = call ? lookup_stmt_eh_lp(call) : 0;
            eh_region region = pad > 0 ? terminating_region(pad) : NULL;
            if (!region || !may_fail(gimple_call_fndecl(call)))
                continue;
            remove_stmt_from_eh_lp(call);
            add_stmt_to_eh_lp(call, -region->index);
            has_changed |= gimple_purge_dead_eh_edges(block);
        }
        return has_changed ? TODO_cleanup_cfg : 0;
    }
};

} // namespace

void register_noexcept_pass(const char *plugin) {
    register_pass_info after_each_inlining = {new noexcept_pass, "ehcleanup", 0, PASS_POS_INSERT_BEFORE};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &after_each_inlining);
}
