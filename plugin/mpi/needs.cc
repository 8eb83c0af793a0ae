#include "gcc-compat.h"

#include "effects/throws.h"
#include "mpi/constants.h"
#include "mpi/needs.h"
#include "mpi/symbols.h"
#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "effects/portable.h"
#include "effects/statics.h"
#include "spar/abi-cxx-ranks.h"

/* The states of the libc table that the root sends to the other ranks. */
static const struct {
    const char *state;
    spar_need need;
} SENT_STATES[] = {{.state = "chdir", .need = SPAR_NEEDS_FOLDER},
                   {.state = "umask", .need = SPAR_NEEDS_UMASK},
                   {.state = "getenv", .need = SPAR_NEEDS_ENVIRONMENT},
                   {.state = "setlocale", .need = SPAR_NEEDS_LOCALE},
                   {.state = "textdomain", .need = SPAR_NEEDS_LOCALE}};

static void add_need(fact_list *facts, spar_need need, location_t location) {
    add_uses(facts, need, SPAR_USE_NEEDED, location);
}

static void note_change(spar_setting setting, fact_list *facts, location_t location) {
    add_uses(facts, SPAR_CHANGES_SETTING + unsigned(setting), SPAR_USE_NEEDED, location);
}

/* No handler sees the first, and the others go to the root as the item's faults. */
static bool raises_fault(const gcall *call, const state_use &state) {
    tree number = !strcmp(state.name, "signal") && gimple_call_num_args(call) ? gimple_call_arg(call, 0) : NULL_TREE;
    for (int fault : {SIGKILL, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        if (number && TREE_CODE(number) == INTEGER_CST && !compare_tree_int(number, fault))
            return true;
    return false;
}

/* These return false if only the root will do. */

static bool note_standard_stream(const char *name, fact_list *facts, location_t location) {
    add_need(facts, SPAR_NEEDS_OUTPUT, location);
    return strcmp(name, "stdin") != 0;
}

static bool note_state(const state_use &state, fact_list *facts, location_t location) {
    bool is_file_name = *state.name == '"';
    if (state.is_variable || is_file_name)
        return true;
    if (!strcmp(state.name, "stdout"))
        return note_standard_stream(state.name, facts, location);
    for (const auto &sent : SENT_STATES)
        if (!strcmp(state.name, sent.state)) {
            add_need(facts, state.writes ? SPAR_CHANGES_SURROUNDINGS : sent.need, location);
            if (state.writes && sent.need == SPAR_NEEDS_LOCALE)
                note_change(SPAR_SETTING_LOCALE, facts, location);
            return !state.writes;
        }
    return false;
}

/* A negative one stands for none, or for the working folder. */
static bool note_descriptor(tree descriptor, fact_list *facts, location_t location) {
    if (const char *name = standard_stream(descriptor))
        return note_standard_stream(name, facts, location);
    if (TREE_CODE(descriptor) == INTEGER_CST)
        return tree_int_cst_sgn(descriptor) < 0;
    add_need(facts, SPAR_NEEDS_DESCRIPTORS, location);
    return true;
}

void note_needs_of_library_call(const gcall *call, const call_description &description, fact_list *facts,
                                location_t location) {
    if (is_one_of(name_of(description.callee), "fesetround fesetenv feupdateenv fesetmode __builtin_ia32_ldmxcsr"))
        note_change(SPAR_SETTING_FLOAT_MODES, facts, location);
    if (description.kind != CALL_KNOWN)
        return add_need(facts, SPAR_NEEDS_LIBRARY, location);
    bool may_travel = true;
    for (const state_use &state : description.states)
        may_travel &= raises_fault(call, state) || note_state(state, facts, location);
    for (unsigned i = 0; i < description.arguments.length(); i++)
        if (description.arguments[i].is_descriptor)
            may_travel &= note_descriptor(gimple_call_arg(call, i), facts, location);
    if (description.flags & CALL_UNWINDS)
        add_need(facts, SPAR_NEEDS_JUMP_TARGET, location);
    if (gimple_call_flags(call) & ECF_RETURNS_TWICE)
        add_need(facts, SPAR_SETS_JUMP_TARGET, location);
    if (description.flags & CALL_OPENS)
        add_need(facts, SPAR_NEEDS_DESCRIPTORS, location);
    bool acts_outside = description.flags & (CALL_EXTERNAL | CALL_EXITS) && !(description.flags & CALL_READS_CLOCK);
    if (acts_outside) { /* such as perror and error */
        add_need(facts, SPAR_NEEDS_OUTPUT, location);
        add_need(facts, SPAR_NEEDS_LOCALE, location);
    }
    if (!may_travel)
        name_roots_own(description.callee, facts, location);
}

/* Of std::call_once: whether there are arguments, or a closure that has captured something. */
static bool passes_data(const gcall *call, tree callee) {
    tree closure = TREE_TYPE(declared_type(call, callee, 1));
    return gimple_call_num_args(call) > 2 || !fields_of(closure).is_empty();
}

void note_needs_of_first_use(gcall *call, fact_list *facts, location_t location) {
    tree variable = static_guarded_by(call);
    if (variable && !is_constructed_constant(variable) && !is_librarys_static(variable) &&
        (!is_ranks_own(variable) || initializer_uses_locals(call)))
        name_roots_own(variable, facts, location);
    const std_function *model = find_std_function(gimple_call_fndecl(call));
    if (model && model->flags & STD_RUNS_ONCE && passes_data(call, model->decl))
        name_roots_own(model->decl, facts, location);
}

static bool has_met_cxx_locale;

bool uses_cxx_locale() {
    return has_met_cxx_locale;
}

/* Streams and their buffers do; a regular expression makes a std::locale. */
bool takes_global_locale(tree function) {
    const char *name = class_name(class_of(function));
    return DECL_CXX_CONSTRUCTOR_P(function) &&
           (is_one_of(name, "locale ios_base basic_ios") || strstr(name, "stream") || strstr(name, "buf"));
}

void note_needs_of_cxx_locale(const gcall *call, fact_list *facts, location_t location) {
    tree function = gimple_call_fndecl(call);
    if (!lang_GNU_CXX() || !function)
        return;
    if (!is_from_std(function)) {
        bool is_cxx = !strncmp(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)), "_Z", 2);
        if (is_cxx && !body_of(function) && !DECL_IS_REPLACEABLE_OPERATOR(function))
            add_fact(facts,
                     {.key = SPAR_NEEDS_CXX_LOCALE,
                      .uses = SPAR_USE_NEEDED,
                      .library = symbol_key(function),
                      .source = 0,
                      .inherited = 0},
                     location);
    } else if (class_of(function) && takes_global_locale(function)) {
        has_met_cxx_locale = true;
        add_uses(facts, SPAR_NEEDS_CXX_LOCALE, SPAR_USE_NEEDED, location);
    } else if (class_of(function) && !strcmp(class_name(class_of(function)), "locale") &&
               !strcmp(name_of(function), "global")) {
        has_met_cxx_locale = true;
        add_need(facts, SPAR_CHANGES_SURROUNDINGS, location);
        note_change(SPAR_SETTING_LOCALE, facts, location);
        note_change(SPAR_SETTING_CXX_LOCALE, facts, location);
        name_roots_own(function, facts, location);
    }
}

void note_needs_of_unseen_call(name_key callee, fact_list *facts, location_t location) {
    add_fact(facts,
             {.key = SPAR_NEEDS_LIBRARY, .uses = SPAR_USE_NEEDED, .library = callee, .source = 0, .inherited = 0},
             location);
}

void note_needs_of_variable(tree variable, fact_list *facts, location_t location) {
    const char *stream = standard_stream(variable);
    if (standard_iostream(variable)) /* only the root's has the format that the program has set */
        name_roots_own(variable, facts, location);
    else if (!stream)
        add_need(facts, SPAR_NEEDS_LIBRARY, location);
    else if (!note_standard_stream(stream, facts, location))
        name_roots_own(variable, facts, location);
}

static bool is_standard_exception(const_tree type) {
    static const char names[] =
#define WITH_TEXT(name) #name " "
#define WITHOUT_TEXT WITH_TEXT
#include "spar/abi-exceptions.def"
        ;
    return RECORD_OR_UNION_TYPE_P(type) && is_from_std(type) && is_one_of(class_name(type), names);
}

/* The front end keeps the type that a std::type_info stands for in its name. */
void note_needs_of_throw(const gcall *call, fact_list *facts, location_t location) {
    tree callee = gimple_call_fndecl(call);
    if (callee && may_throw_library_type(callee) && (!gimple_has_body_p(callee) || is_from_std(callee)))
        add_need(facts, SPAR_LIBRARY_MAY_THROW, location);
    if (!callee || !id_equal(DECL_NAME(callee), "__cxa_throw"))
        return;
    tree info = gimple_call_arg(call, 1);
    tree type =
        TREE_CODE(info) == ADDR_EXPR ? TREE_TYPE(DECL_NAME(get_base_address(TREE_OPERAND(info, 0)))) : NULL_TREE;
    if (!type || !is_standard_exception(type))
        add_need(facts, SPAR_THROWS_OWN_TYPE, location);
}
