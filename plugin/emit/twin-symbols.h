/* A public function may have *twins*: symbols with its name and a suffix, which other files refer to weakly.  */
#ifndef SPAR_EMIT_TWIN_SYMBOLS_H
#define SPAR_EMIT_TWIN_SYMBOLS_H

const char *symbol_name(tree function);

/* Whether other files can call it, and it can be copied.  */
bool can_have_twin(cgraph_node *function);

/* A name for this file's body, even if another library replaces the function.  */
tree own_definition(cgraph_node *function);

/* Gives a definition the twin's name, and the function's visibility.  */
void name_as_twin(tree definition, tree function, const char *suffix);

/* A VAR_DECL, or a FUNCTION_DECL of the function's type, whose address is null if no file defines it.  */
tree weak_twin(tree function, const char *suffix, tree_code kind);

#endif
