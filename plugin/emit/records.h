/* Record types for frames and contexts, and constant data for descriptors. */
#ifndef SPAR_EMIT_RECORDS_H
#define SPAR_EMIT_RECORDS_H

tree new_record();

/* Appends a field.  Qualifiers are dropped, and a pointer to a variable-length type becomes void *. */
tree add_field(tree record, const char *name, tree type);

/* Appends a field with the name, type and alignment of `variable`. */
tree add_field_for(tree record, tree variable);

void finish_record(tree record, const char *name);

/* A struct constant whose members have the types of `values`; it is laid out as the C struct with those members. */
tree build_struct_constant(const vec<tree> &values);
tree build_struct_constant(std::initializer_list<tree> members);

/* A read-only static variable that holds `value`. */
tree define_constant(const char *name, tree value);

/* The same, which the runtime may change. */
tree define_variable(const char *name, tree value);

/* A static variable of type void * for the runtime's use. */
tree define_null_pointer(const char *name);

/* The same in two steps, with any value. */
tree declare_pointer(const char *name);
void define_pointer(tree variable, tree value);

/* Tables whose members are all as wide as a pointer are arrays of void *.  One that others point to before it is
   complete is declared first. */
tree word(uint64_t value);
tree declare_words(const char *name, size_t count);
void define_words(tree variable, const vec<tree> &words);
tree pointer_to_words(const char *name, const vec<tree> &words);
tree pointer_to_variable(tree variable);

/* Pointers for descriptors, of type void *: to a static array of `elements`, to a string, to a function.
   Each is null for an empty or null argument. */
tree pointer_to_structs(const char *name, const vec<tree> &elements);
tree pointer_to_string(const char *text);
tree pointer_to_function(tree function);

#endif
