#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/portable.h"
#include "effects/region.h"
#include "effects/statics.h"
#include "mpi/constants.h"
#include "mpi/immutable.h"
#include "mpi/initializers.h"
#include "mpi/needs.h"
#include "roots.h"
#include "spar/abi-cxx-ranks.h"

static bool has_prefix(tree decl, const char *prefix) {
    return !strncmp(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)), prefix, strlen(prefix));
}

/* The temporary that a global reference is bound to, or the object behind a structured binding. */
static bool is_unnamed_object(tree variable) {
    return !decl_function_context(variable) && (has_prefix(variable, "_ZGR") || !DECL_NAME(variable));
}

bool is_constructed_constant(tree variable) {
    if (!lang_GNU_CXX() || !VAR_P(variable) || !is_global_var(variable) || DECL_THREAD_LOCAL_P(variable) ||
        DECL_HAS_VALUE_EXPR_P(variable) || TREE_READONLY(variable) || !is_ranks_own(variable))
        return false;
    if (DECL_ARTIFICIAL(variable))
        return is_unnamed_object(variable);
    return TYPE_READONLY(strip_array_types(TREE_TYPE(variable))) &&
           !(DECL_EXTERNAL(variable) && DECL_IN_SYSTEM_HEADER(variable));
}

namespace {

/* Goes through all that an initializer may run or read. */
struct initializer_walk {
    bool repeats = true;
    bool is_at_startup = false; /* so only what happens to other globals before main counts */
    unsigned settings = 0;      /* a bit for each spar_setting that it uses */
    hash_set<tree> seen;
    auto_vec<gimple *> pending;
    auto_vec<tree> variables;
    auto_vec<tree> addressed; /* functions */
    auto_vec<gcall *> indirect_calls;
    auto_vec<tree> hidden; /* see is_immutable */
};

} // namespace

/* Libraries */

static bool is_in_namespace(const_tree decl, const char *name) {
    for (; decl && TREE_CODE(decl) != TRANSLATION_UNIT_DECL; decl = get_containing_scope(decl))
        if (TREE_CODE(decl) == NAMESPACE_DECL && !strcmp(name_of(decl), name))
            return true;
    return false;
}

/* Whether a function of libstdc++ asks the system for something. */
static bool looks_outside(tree function) {
    static const char CLASSES[] = "random_device system_clock steady_clock thread basic_filebuf __basic_file "
                                  "basic_ifstream basic_ofstream basic_fstream directory_iterator "
                                  "recursive_directory_iterator";
    tree owner = class_of(function);
    if (!owner)
        return !body_of(function) && (is_in_namespace(function, "filesystem") || is_in_namespace(function, "chrono"));
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    bool takes_locales_name = !strcmp(class_name(owner), "locale") && strstr(symbol, "PKc");
    return takes_locales_name || is_one_of(class_name(owner), CLASSES);
}

/* Such a function works only on its arguments.  One that reads none, as sysconf, has its result from elsewhere. */
static bool only_computes(const gcall *call, tree callee) {
    const unsigned OUTSIDE =
        CALL_EXTERNAL | CALL_READS_CLOCK | CALL_OPENS | CALL_FORKS | CALL_SPAWNS | CALL_READS_FLOAT_FLAGS;
    call_description description(call, callee);
    if (description.kind != CALL_KNOWN || description.flags & OUTSIDE)
        return false;
    for (const state_use &state : description.states)
        if (!state.is_variable && (state.writes || strcmp(state.name, "setlocale")))
            return false;
    bool reads = false;
    for (const argument_use &use : description.arguments) {
        if (use.file || use.is_path || use.is_descriptor || use.is_called)
            return false;
        reads |= use.reads;
    }
    return reads || TREE_READONLY(callee) || fndecl_built_in_p(callee, BUILT_IN_NORMAL);
}

/* It allocates, or serves the language itself, or never returns a value. */
static bool is_support(tree function) {
    return DECL_IS_REPLACEABLE_OPERATOR(function) || TREE_THIS_VOLATILE(function) || has_prefix(function, "__cxa_") ||
           !strcmp(name_of(function), "__dynamic_cast");
}

static bool reads_c_locale(const gcall *call, tree callee) {
    call_description description(call, callee);
    for (const state_use &state : description.states)
        if (!strcmp(state.name, "setlocale"))
            return true;
    return has_prefix(callee, "__ctype_");
}

/* The walk */

static void visit_callee(initializer_walk *walk, const gcall *call, tree callee) {
    if (is_support(callee))
        return;
    bool is_standard = is_from_std(callee) && !is_in_libc_table(callee);
    function *body = is_in_libc_table(callee) ? NULL : body_of(callee);
    cgraph_node *node = cgraph_node::get(callee);
    if (is_standard && looks_outside(callee))
        walk->repeats = false;
    if (is_standard && class_of(callee) && takes_global_locale(callee))
        walk->settings |= 1u << SPAR_SETTING_CXX_LOCALE;
    if (!body && !is_standard && reads_c_locale(call, callee))
        walk->settings |= 1u << SPAR_SETTING_LOCALE;
    if (!body && node && node->thunk && node->callees)
        visit_callee(walk, call, node->callees->callee->decl);
    else if (!body)
        walk->repeats &= is_standard || only_computes(call, callee);
    else if (!walk->seen.add(body->decl))
        for (gimple *statement : statements_of(body))
            walk->pending.safe_push(statement);
}

static void visit_address(initializer_walk *walk, tree function) {
    if (walk->addressed.contains(function))
        return;
    walk->addressed.safe_push(function);
    tree owner = is_from_std(function) ? class_of(function) : NULL_TREE;
    if (owner && !strcmp(class_name(owner), "_Function_handler"))
        walk->hidden.safe_push(template_argument(owner, 1));
    if (owner && is_one_of(class_name(owner), "_Manager_internal _Manager_external"))
        walk->hidden.safe_push(template_argument(owner, 0));
}

static tree visit_operand(tree *slot, int *walk_subtrees, void *data);

static void visit_variable(initializer_walk *walk, tree variable) {
    if (walk->seen.add(variable))
        return;
    if (DECL_VIRTUAL_P(variable) && !is_from_std(DECL_CONTEXT(variable))) {
        walk->hidden.safe_push(DECL_CONTEXT(variable));
        walk->repeats &= !DECL_EXTERNAL(variable);
    }
    /* Guards, tables of virtual functions and the like; but the compiler's other constants may hold the program's data. */
    if (DECL_ARTIFICIAL(variable) && !is_unnamed_object(variable) &&
        (has_prefix(variable, "_ZT") || !TREE_READONLY(variable) || !DECL_INITIAL(variable)))
        return;
    if (is_from_std(variable) || !strcmp(name_of(variable), "__libc_single_threaded")) {
        walk->repeats &= !standard_iostream(variable);
        return;
    }
    tree type = strip_array_types(TREE_TYPE(variable));
    bool is_fixed = TREE_READONLY(variable) || TYPE_READONLY(type) || is_never_assigned(variable);
    if (walk->is_at_startup && !(is_fixed && is_self_contained(type) && is_immutable(type, walk->hidden))) {
        walk->repeats &= find_startup_users(variable, &walk->pending);
    } else {
        walk->variables.safe_push(variable);
        walk->repeats &= is_fixed;
    }
    if (DECL_INITIAL(variable))
        walk_tree_without_duplicates(&DECL_INITIAL(variable), visit_operand, walk);
    if (!TREE_READONLY(variable) || !DECL_INITIAL(variable))
        walk->repeats &= find_initializing_statements(variable, &walk->pending);
}

static tree visit_operand(tree *slot, int *walk_subtrees, void *data) {
    initializer_walk *walk = static_cast<initializer_walk *>(data);
    if (!TYPE_P(*slot) && CODE_CONTAINS_STRUCT(TREE_CODE(*slot), TS_TYPED) && TREE_TYPE(*slot) &&
        FLOAT_TYPE_P(TREE_TYPE(*slot)))
        walk->settings |= 1u << SPAR_SETTING_FLOAT_MODES;
    if (TYPE_P(*slot))
        *walk_subtrees = false;
    else if (TREE_CODE(*slot) == FUNCTION_DECL)
        visit_address(walk, *slot);
    else if (VAR_P(*slot) && is_global_var(*slot))
        visit_variable(walk, *slot);
    return NULL_TREE;
}

static void visit_statement(initializer_walk *walk, gimple *statement) {
    if (is_gimple_debug(statement))
        return;
    if (const gasm *assembly = dyn_cast<gasm *>(statement))
        walk->repeats &= !*gimple_asm_string(assembly);
    gcall *call = dyn_cast<gcall *>(statement);
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
        if (!callee || gimple_op_ptr(statement, i) != gimple_call_fn_ptr(call))
            walk_tree(gimple_op_ptr(statement, i), visit_operand, walk, NULL);
    if (callee) {
        visit_callee(walk, call, callee);
    } else if (call && virtual_method(call)) {
        auto_vec<tree> targets;
        find_overriders(call, &targets);
        for (tree target : targets)
            visit_callee(walk, call, target);
    } else if (call && !gimple_call_internal_p(call)) {
        walk->indirect_calls.safe_push(call);
    }
}

/* A pointer can lead only to a function that the walk has met. */
static void visit_indirect_callees(initializer_walk *walk) {
    for (const gcall *call : walk->indirect_calls) {
        tree type = gimple_call_fntype(call);
        bool is_of_member = TREE_CODE(type) == METHOD_TYPE;
        walk->repeats &=
            !is_of_member || is_from_std(TYPE_METHOD_BASETYPE(type)); /* or it may be any virtual function */
        for (tree function : walk->addressed)
            if (is_of_member ? TREE_CODE(TREE_TYPE(function)) == METHOD_TYPE
                             : types_compatible_p(type, TREE_TYPE(function)))
                visit_callee(walk, call, function);
    }
}

namespace {

struct judgement {
    bool is_immutable, is_alike;
    unsigned settings;
};

} // namespace

static judgement judge_by_walk(tree variable, bool is_at_startup) {
    initializer_walk walk;
    walk.is_at_startup = is_at_startup;
    visit_variable(&walk, variable);
    while (!walk.pending.is_empty()) {
        while (!walk.pending.is_empty())
            visit_statement(&walk, walk.pending.pop());
        visit_indirect_callees(&walk);
    }
    tree type = TREE_TYPE(variable);
    bool is_alike = walk.repeats;
    for (tree each : walk.variables)
        is_alike = is_alike && is_immutable(TREE_TYPE(each), walk.hidden);
    return {.is_immutable = TYPE_READONLY(strip_array_types(type)) && is_immutable(type, walk.hidden),
            .is_alike = is_alike,
            .settings = is_set_at_first_use(variable) ? walk.settings : 0};
}

/* A constant that is made before main, and points to nothing else, keeps no trace of later changes to what it has read. */
static judgement judge(tree variable) {
    judgement result = judge_by_walk(variable, false);
    if (!result.is_alike && result.is_immutable && !decl_function_context(variable) &&
        is_self_contained(TREE_TYPE(variable)))
        result.is_alike = judge_by_walk(variable, true).is_alike;
    return result;
}

/* All are judged at the first question, since lowering changes the code. */
static judgement judgement_of(tree variable) {
    static hash_map<tree, judgement> *known;
    if (!known) {
        known = new hash_map<tree, judgement>;
        varpool_node *node;
        FOR_EACH_VARIABLE (node)
            if (is_constructed_constant(node->decl))
                known->put(keep(node->decl), judge(node->decl));
    }
    const judgement *found = known->get(variable);
    return found ? *found : judgement{.is_immutable = false, .is_alike = true, .settings = 0};
}

bool may_differ_between_ranks(tree variable) {
    return lang_GNU_CXX() && !judgement_of(variable).is_alike;
}

unsigned settings_taken_by(tree variable) {
    return judgement_of(variable).settings;
}

bool is_written_only_at_first(tree variable) {
    if (!lang_GNU_CXX())
        return false;
    return (DECL_ARTIFICIAL(variable) && has_prefix(variable, "_ZGV")) || judgement_of(variable).is_immutable;
}

bool is_librarys_static(tree variable) {
    return is_set_at_first_use(variable) && is_from_std(variable);
}
