/* What each variable that a marked loop's body names means to an iteration.  */
#ifndef SPAR_LOOP_PLAN_VARIABLES_H
#define SPAR_LOOP_PLAN_VARIABLES_H

#include "effects/region.h"
#include "loop/plan/nest.h"

/* Something that the host hands to every iteration.  */
struct capture {
    tree variable;
    bool by_reference;
    tree declared_size;     /* in bytes, of what a pointer points at: an expression for the host, or null */
    tree field, size_field; /* in the context */
};

enum assignment_kind {
    ASSIGNED_ALWAYS,    /* so the last iteration has the last value */
    ASSIGNED_ONE_VALUE, /* `found = 1`: any iteration that assigns it will do */
    ASSIGNED_SOMETIMES
};

/* A private variable that the code after the loop may read.  */
struct last_value {
    tree variable;
    assignment_kind kind;
    tree field;                       /* in the context */
    tree value_field, assigned_field; /* in a result record */
    tree flag_field;                  /* in a distributed loop's context: whether this share has assigned it */
};

/* A variable of a `private` or `reduce` clause, of which the runtime makes the copies.  */
struct copied_variable {
    const clause *given;
    tree variable; /* what the statements name: for a variable-length array, its pointer */
    enum { IN_CONTEXT, BY_REFERENCE, BY_POINTER } kind;
    tree type;              /* of the variable, or of what it points at */
    tree size;              /* in bytes: a constant, or a variable of the host */
    tree field, size_field; /* in the context */
};

struct loop_body {
    const loop_nest *nest;
    region blocks;
    auto_vec<capture> captures;
    auto_vec<tree> privates; /* declared outside the loop; the indices too */
    auto_vec<last_value> last_values;
    auto_vec<copied_variable> copies;

    tree context_type, record_type;
    tree count_fields[SPAR_LOOP_DIMENSIONS];
};

/* Sorts the variables of body->blocks, after which the current function goes on at AFTER.  False after an error.  */
bool sort_variables(loop_body *body, basic_block after);

#endif
