#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "cxx/front-end.h"

/* No C identifier has a space.  */
static const char NOTE_NAME[] = "spar note";

/* A function that may not return is never dropped, even if it is const.  */
static tree note_function(tree result) {
    tree function = declare_function(NOTE_NAME, build_varargs_function_type_list(result, integer_type_node, NULL_TREE));
    set_call_expr_flags(function, ECF_CONST | ECF_LEAF | ECF_NOTHROW);
    DECL_LOOPING_CONST_OR_PURE_P(function) = true;
    return function;
}

static void list_arguments(note_kind kind, std::initializer_list<tree> operands, vec<tree> *arguments) {
    arguments->safe_push(build_int_cst(integer_type_node, kind));
    for (tree operand : operands)
        arguments->safe_push(unshare_expr(operand));
}

tree build_note(note_kind kind, std::initializer_list<tree> operands, tree result) {
    auto_vec<tree> arguments;
    list_arguments(kind, operands, &arguments);
    return build_call_expr_loc_array(input_location, note_function(result), arguments.length(), arguments.address());
}

gcall *build_note_statement(note_kind kind, std::initializer_list<tree> operands, tree result) {
    auto_vec<tree> arguments;
    list_arguments(kind, operands, &arguments);
    gcall *note = gimple_build_call_vec(note_function(result), arguments);
    if (!VOID_TYPE_P(result))
        gimple_call_set_lhs(note, make_ssa_name(result, note));
    return note;
}

gcall *build_value_note(note_kind kind, std::initializer_list<tree> operands, tree result) {
    gcall *note = build_note_statement(kind, operands, result);
    DECL_LOOPING_CONST_OR_PURE_P(gimple_call_fndecl(note)) = false;
    return note;
}

bool is_note(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && !strcmp(name_of(callee), NOTE_NAME);
}

bool is_note(const gimple *statement, note_kind kind) {
    return is_note(statement) && tree_to_shwi(gimple_call_arg(statement, 0)) == kind;
}

tree note_operand(const gimple *note, unsigned index) {
    return gimple_call_arg(note, index + 1);
}

void find_notes(note_kind kind, vec<gcall *> *notes) {
    for (gimple *statement : statements_of(cfun))
        if (is_note(statement, kind))
            notes->safe_push(as_a<gcall *>(statement));
}

void remove_notes(note_kind kind) {
    for (gimple *statement : statements_of(cfun))
        if (is_note(statement, kind)) {
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            gsi_remove(&at, true);
        }
}
