/* Appends GIMPLE to blocks of the current function, which is not in SSA form.  Operands are GENERIC
   expressions without control flow; they are unshared and gimplified here. */
#ifndef SPAR_EMIT_CODE_H
#define SPAR_EMIT_CODE_H

enum runtime_call {
#define RUNTIME_CALL(identifier, symbol, signature, flags) RUNTIME_##identifier,
#include "emit/runtime-calls.def"
#undef RUNTIME_CALL
    RUNTIME_CALL_COUNT
};

/* Expressions.  Arguments of calls are converted to the parameters' types. */
tree runtime_function(runtime_call which);
tree build_call_to(tree function, std::initializer_list<tree> arguments);
tree address_of(tree object);
tree object_at(tree pointer, tree type, HOST_WIDE_INT offset = 0);
tree member_of(tree object, tree field);
tree compare(tree_code code, tree left, tree right);

/* For a caller that places the GIMPLE itself. */
gimple_seq lower_statement(tree statement);
gimple_seq lower_statement_at(tree statement, const gimple *beside); /* with the location of that */
void emit_before(gimple *existing, tree statement);

/* The call that has just been emitted at or before that place, in its block. */
gcall *last_call_before(gimple_stmt_iterator at);

/* Statements get `input_location`. */
basic_block new_block();
tree new_variable(tree type, const char *name);
void emit_statement(basic_block block, tree statement);
void emit_assign(basic_block block, tree target, tree value);
tree emit_value(basic_block block, tree value);

/* Each of these ends `block`, which must have no successor yet. */
void emit_goto(basic_block block, basic_block target);
void emit_branch(basic_block block, tree condition, basic_block if_true, basic_block if_false);
void emit_return(basic_block block, tree value = NULL_TREE);

struct switch_case {
    int value;
    basic_block target;
};

/* `cases` are in ascending order. */
void emit_switch(basic_block block, tree index, const vec<switch_case> &cases, basic_block otherwise);

/* Ends *block with a test, and moves it to where both ways meet.  Returns the block that runs if `condition`
   holds, which may take more statements but no branch. */
basic_block emit_if(basic_block *block, tree condition);

/* After its CFG has changed: drops the current function's dead blocks, and repairs its loops and call graph edges. */
void repair_function();

#endif
