/* What SPar asks of the C++ front end while it parses.  Call none of this for another language. */
#ifndef SPAR_CXX_FRONT_END_H
#define SPAR_CXX_FRONT_END_H

/* What a name means in a namespace or a class; or null.  Of overloaded functions it is the first. */
tree look_up_in(tree scope, tree name);

/* The same where the parser stands. */
tree look_up_here(tree name);

/* A template's parameter as the function's instantiation has it: a CONST_DECL or a TYPE_DECL.  Anything else stays. */
tree instantiated_name(tree decl, tree function);

/* The call operator of a lambda's type; null for any other type. */
tree call_operator_of(tree type);

/* Makes the front end define the function, if it is inline or comes from a template. */
void demand_definition(tree function);

/* Evaluates what is constant, and drops the wrappers that only carry a location. */
tree folded_expression(tree expression);

/* The front end remembers those, so this must follow any change to an expression. */
void forget_folded_expressions();

/* Before the current function's body changes: keeps it as it is for calls in constant expressions. */
void save_for_constant_evaluation(tree function);

/* A copy with temporaries of its own. */
tree with_new_temporaries(tree expression);

/* The front end merges a block that declares nothing with the statements around it.  The first keeps the next one that it
   parses; the second returns a statement that keeps one of a template's in each instantiation. */
void keep_next_block();
tree kept_in_instantiations(tree block);

bool is_declared_noexcept(tree function);
bool is_parsing_template();
bool is_template_pattern(tree function);

/* Whether the front end copies this body into the several functions that the ABI has for it. */
bool is_cloned_later(tree function);

enum special_member { DEFAULT_CONSTRUCTOR, COPY_CONSTRUCTOR, DESTRUCTOR, SPECIAL_MEMBERS };

/* For a complete object of a class.  void_node if it is trivial; null if there is none, or if it takes more than the objects. */
tree find_special_member(tree type, special_member which);

/* Whether the class can be copied with none of the program's own code, member by member. */
bool is_copied_by_members(tree type);

/* An external function that either front end can take calls of. */
tree declare_function(const char *symbol, tree type);

#endif
