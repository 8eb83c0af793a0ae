#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/abi.h"
#include "emit/code.h"
#include "emit/interposers.h"
#include "mpi/constant-parts.h"
#include "mpi/constants.h"
#include "mpi/handles.h"
#include "mpi/hooks.h"
#include "mpi/initializers.h"
#include "mpi/needs.h"
#include "mpi/obstacles.h"
#include "mpi/scanner.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "roots.h"
#include "spar/abi-cxx-ranks.h"
#include "syntax/shapes.h"
#include "syntax/stages.h"

static auto_delete_vec<symbol> symbols;
static key_map<symbol *> by_key;

const symbol *find_symbol(name_key key) {
    symbol **found = by_key.get(key);
    return found ? *found : NULL;
}

static symbol *add_symbol(name_key key, tree decl) {
    symbol *&known = by_key.get_or_insert(key);
    if (known)
        return known;
    known = new symbol;
    known->key = key;
    known->decl = decl ? keep(decl) : NULL_TREE;
    symbols.safe_push(known);
    return known;
}

fact_list *facts_of_group(name_key key) {
    return &add_symbol(key, NULL_TREE)->facts;
}

void name_roots_own(tree decl, fact_list *facts, location_t location) {
    name_key key = key_with(symbol_key(decl), "on the root");
    add_symbol(key, decl);
    add_uses(facts, key, SPAR_USE_NAMED | SPAR_USE_NEEDED, location);
    add_uses(facts, SPAR_NEEDS_ROOT, SPAR_USE_NEEDED, location);
}

bool is_library_function(tree function) {
    bool is_own = gimple_has_body_p(function) && !DECL_EXTERNAL(function);
    return is_in_libc_table(function) || (!is_own && (fndecl_built_in_p(function) || DECL_IN_SYSTEM_HEADER(function)));
}

static bool is_constant(const_tree variable) {
    return TREE_READONLY(variable) && !TREE_THIS_VOLATILE(variable);
}

static tree name_initial_symbol(tree *slot, int *, void *facts) {
    if (VAR_OR_FUNCTION_DECL_P(*slot))
        name_symbol(*slot, static_cast<fact_list *>(facts), DECL_SOURCE_LOCATION(*slot));
    return NULL_TREE;
}

static bool is_alike_on_ranks(tree variable) {
    return is_librarys_static(variable) || (is_ranks_own(variable) && !may_differ_between_ranks(variable));
}

/* With the root's guard, no other rank initializes the static again. */
static void add_guard(symbol *guarded) {
    tree guard = guard_of(guarded->decl);
    if (!guard)
        return;
    symbol *added = add_symbol(symbol_key(guard), guard);
    added->is_sent = true;
    added->guarded = guarded->decl;
    add_uses(&guarded->facts, added->key, SPAR_USE_NAMED | SPAR_USE_GUARD, DECL_SOURCE_LOCATION(guarded->decl));
}

static void make_sent(symbol *global) {
    global->is_sent = true;
    name_lengths(stated_length(global->decl), &global->facts);
    name_type_needs(TREE_TYPE(global->decl), &global->facts);
    carry_numbers(TREE_TYPE(global->decl), global->key, &global->facts);
    add_guard(global);
}

/* A constant is the same everywhere, but what it points to need not be. */
static void add_variable(tree variable) {
    if (find_symbol(symbol_key(variable)) || (is_constant(variable) && DECL_EXTERNAL(variable)))
        return;
    symbol *added = add_symbol(symbol_key(variable), variable);
    if (!is_constant(variable))
        make_sent(added);
    else if (DECL_INITIAL(variable))
        walk_tree_without_duplicates(&DECL_INITIAL(variable), name_initial_symbol, &added->facts);
}

static bool is_own_constant(tree variable) {
    return is_constructed_constant(variable) && is_alike_on_ranks(variable) && !is_librarys_static(variable);
}

/* With these facts libspar decides whether a rank's own will do, or the root's must be sent. */
static void name_own_constant(tree variable, fact_list *facts, location_t location) {
    name_key key = key_with(symbol_key(variable), "a rank's own");
    add_uses(facts, key, SPAR_USE_NAMED, location);
    if (find_symbol(key))
        return;
    symbol *own = add_symbol(key, variable);
    symbol *copy = add_symbol(key_with(symbol_key(variable), "the root's"), variable);
    make_sent(copy);
    add_uses(&own->facts, copy->key, SPAR_USE_REPLACEABLE, location);
    note_parts_of_constant(variable, &own->facts);
    for (unsigned setting = 0; setting < SPAR_SETTINGS; setting++)
        if (settings_taken_by(variable) & 1u << setting)
            add_uses(&own->facts, SPAR_CONSTANT_TAKES_SETTING + setting, SPAR_USE_NEEDED, location);
}

void name_symbol(tree decl, fact_list *facts, location_t location) {
    if (VAR_P(decl) && DECL_EXTERNAL(decl) && DECL_IN_SYSTEM_HEADER(decl) && is_ranks_own(decl))
        note_needs_of_variable(decl, facts, location);
    if (is_own_constant(decl))
        return name_own_constant(decl, facts, location);
    if (VAR_P(decl) ? !is_global_var(decl) || is_alike_on_ranks(decl) : is_library_function(decl))
        return;
    add_uses(facts, symbol_key(decl), SPAR_USE_NAMED, location);
    if (VAR_P(decl))
        add_variable(decl);
}

/* A call of `other` may reach `function`. */
static void stand_for(symbol *other, tree function) {
    name_key key = symbol_key(function);
    location_t location = DECL_SOURCE_LOCATION(function);
    add_uses(&other->facts, key, SPAR_USE_NAMED, location);
    auto pass_on = [&](name_key from, name_key to, const_tree type) {
        uint64_t passes = may_be_handle(type) ? HANDLE_USES : POINTER_TYPE_P(type) ? POINTER_USES : 0;
        add_fact(&other->facts, {.key = from, .uses = 0, .library = 0, .source = to, .inherited = passes}, location);
    };
    for (int i = 0; i < type_num_arguments(TREE_TYPE(function)); i++)
        pass_on(parameter_key(other->key, i), parameter_key(key, i), type_argument_type(TREE_TYPE(function), i + 1));
    pass_on(result_key(key), result_key(other->key), TREE_TYPE(TREE_TYPE(function)));
}

static void add_function(cgraph_node *node) {
    tree function = node->decl;
    if (is_library_function(function))
        return;
    if (node->address_taken)
        stand_for(add_symbol(signature_key(TREE_TYPE(function)), NULL_TREE), function);
    if (node->alias && node->ultimate_alias_target() != node)
        stand_for(add_symbol(symbol_key(function), function), node->ultimate_alias_target()->decl);
    else if (node->thunk && node->callees)
        stand_for(add_symbol(symbol_key(function), function), node->callees->callee->decl);
    else if (node->has_gimple_body_p() && DECL_STRUCT_FUNCTION(function)->cfg)
        scan_function(function, &add_symbol(symbol_key(function), function)->facts);
}

usage *usage_of_file() {
    static usage *whole;
    if (whole)
        return whole;
    whole = new usage;
    for (unsigned i = 0; i < symbols.length(); i++)
        add_to_usage(whole, symbols[i]->facts);
    spread_usage(whole);
    return whole;
}

/* Its streams may be in other files, which cannot see this.  A gpu stage need not be in any. */
static void check_public_stage(const symbol *stage) {
    stage_options given = options_of_stage(stage->decl);
    if (!TREE_PUBLIC(stage->decl) || given.serial || given.local || given.gpu)
        return;
    usage used;
    add_to_usage(&used, stage->facts);
    spread_usage(&used);
    inspection look(&used, stage->decl, DECL_SOURCE_LOCATION(stage->decl));
    inspect_globals(&look);
}

/* Tells other files that it need not travel, and libspar that the root's bytes must not replace a rank's. */
static void add_own_constant(tree variable) {
    bool is_lazy = decl_function_context(variable);
    if (TREE_PUBLIC(variable) && !is_lazy)
        name_own_constant(variable, &add_symbol(symbol_key(variable), variable)->facts, DECL_SOURCE_LOCATION(variable));
    if (is_plain(TREE_TYPE(variable)))
        return;
    symbol *place = add_symbol(key_with(symbol_key(variable), "its place"), variable);
    place->is_placed = true;
    add_uses(&place->facts, place->key, is_lazy ? SPAR_USE_MADE_AT_FIRST_USE : SPAR_USE_MADE_AT_START,
             DECL_SOURCE_LOCATION(variable));
}

void survey_symbols() {
    if (POINTER_SIZE != 64)
        return error("the %<mpi%> back end needs a 64-bit target");
    auto_vec<cgraph_node *> functions;
    cgraph_node *function;
    FOR_EACH_FUNCTION (function)
        functions.safe_push(function);
    for (cgraph_node *each : functions)
        add_function(each);
    varpool_node *variable;
    FOR_EACH_DEFINED_VARIABLE (variable) {
        tree decl = variable->decl;
        if (TREE_PUBLIC(decl) && !is_alike_on_ranks(decl))
            add_variable(decl);
        else if (is_constructed_constant(decl) && is_alike_on_ranks(decl))
            add_own_constant(decl);
    }
}

/* A library's static goes by the name of its function. */
static const char *name_for_user(const symbol *each) {
    tree decl = each->guarded ? each->guarded : each->decl;
    if (!decl)
        return "a function pointer";
    if (VAR_P(decl) && DECL_IN_SYSTEM_HEADER(decl) && decl_function_context(decl))
        decl = decl_function_context(decl);
    return VAR_P(decl) ? name_of(decl) : shown_name(decl);
}

static void write_symbol(const symbol *each, vec<tree> *words) {
    tree decl = each->decl;
    tree type = null_pointer_node;
    if (each->is_sent)
        type = describe_global(decl);
    else if (each->is_placed)
        type = describe_type(build_array_type_nelts(char_type_node, int_size_in_bytes(TREE_TYPE(decl))));
    add_members<spar_symbol>(
        words,
        {
            {&spar_symbol::key, word(each->key)},
            {&spar_symbol::name, pointer_to_string(name_for_user(each))},
            {&spar_symbol::address, each->is_sent || each->is_placed ? pointer_to_variable(decl) : null_pointer_node},
            {&spar_symbol::type, type},
            {&spar_symbol::is_definition, word(decl && !DECL_EXTERNAL(decl))},
            {&spar_symbol::facts, describe_facts(each->facts)},
            {&spar_symbol::fact_count, word(each->facts.facts.length())},
        });
}

void emit_symbols() {
    for (unsigned i = 0; i < symbols.length(); i++)
        if (symbols[i]->decl && TREE_CODE(symbols[i]->decl) == FUNCTION_DECL && is_stage(symbols[i]->decl))
            check_public_stage(symbols[i]);
    bool has_main = add_hooks();
    if (seen_error() || (symbols.is_empty() && !has_main))
        return;
    auto_vec<tree> table, file;
    for (const symbol *each : symbols)
        write_symbol(each, &table);
    add_members<spar_file>(&file, {
                                      {&spar_file::version, word(SPAR_ABI_VERSION)},
                                      {&spar_file::key, word(file_key())},
                                      {&spar_file::has_main, word(has_main)},
                                      {&spar_file::symbols, pointer_to_words("spar_symbols", table)},
                                      {&spar_file::symbol_count, word(symbols.length())},
                                  });
    tree address = pointer_to_words("spar_file", file);
    need_interposer(RUNTIME_NEEDS_HEAP);
    cgraph_build_static_cdtor('I', build_call_to(runtime_function(RUNTIME_FILE_ADD), {address}), DEFAULT_INIT_PRIORITY);
    if (uses_cxx_locale())
        cgraph_build_static_cdtor('I', build_call_to(runtime_function(RUNTIME_SHARE_CXX_LOCALE), {}),
                                  DEFAULT_INIT_PRIORITY);
    cgraph_build_static_cdtor('D', build_call_to(runtime_function(RUNTIME_FILE_REMOVE), {unshare_expr(address)}),
                              DEFAULT_INIT_PRIORITY);
}
