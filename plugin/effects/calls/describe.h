/* The sources of a call's description.  Each is given one whose arguments are all blank. */
#ifndef SPAR_EFFECTS_CALLS_DESCRIBE_H
#define SPAR_EFFECTS_CALLS_DESCRIBE_H

#include "effects/calls.h"

/* libc.def explains the columns. */
struct libc_row {
    const char *names, *arguments, *result, *states;
    unsigned flags;
};

/* Flags of a row, beside those of call_flag. */
enum row_flag {
    ROW_FOR_EACH_REAL = 1 << 28,   /* also with the suffixes of the other floating types */
    ROW_QUERIES_IF_NULL = 1 << 29, /* with a null last argument, it only reads its state */
    ROW_FAILS_IF_EMPTY = 1 << 30,  /* likewise with an empty first argument */
    ROW_FLAGS = ROW_FOR_EACH_REAL | ROW_QUERIES_IF_NULL | ROW_FAILS_IF_EMPTY
};

inline bool is_pointer_argument(const gcall *call, unsigned index) {
    return index < gimple_call_num_args(call) && POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, index)));
}

/* libc.cc */
const libc_row *find_libc_row(tree function);

/* rows.cc */
void describe_by_row(const gcall *call, const libc_row &row, call_description *result);
bool row_fits_declaration(const libc_row &row, const_tree function);
void verify_row(const libc_row &row);

/* formats.cc: the format is argument `index`, and its values follow it. */
void describe_printf_arguments(const gcall *call, unsigned index, call_description *result);
void describe_scanf_arguments(const gcall *call, unsigned index, call_description *result);

/* built-ins.cc */
void describe_internal_call(const gcall *call, call_description *result);
void describe_built_in(const gcall *call, call_description *result);

/* prototypes.cc */
void describe_by_prototype(const gcall *call, int ecf_flags, call_description *result);
/* Reads behind a pointer, and writes unless the target is const. */
void use_as_declared(tree type, argument_use *use);

/* The fewest bytes that the format in that argument gives, with the null character. */
unsigned least_printed_size(const gcall *call, unsigned index);

#endif
