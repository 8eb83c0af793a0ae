/* The spar_len attribute.  Its expression goes to syntax/shapes.h once the names in it are all declared. */
#ifndef SPAR_SYNTAX_LENGTHS_H
#define SPAR_SYNTAX_LENGTHS_H

tree handle_length_attribute(tree *node, tree name, tree arguments, int flags, bool *discard);

void read_parameter_lengths(tree function);
void register_length_hooks(const char *plugin);

#endif
