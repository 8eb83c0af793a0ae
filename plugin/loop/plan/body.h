/* The plan of a marked loop's body, made before SSA form: its blocks, and what each variable that it names means to an
   iteration.  */
#ifndef SPAR_LOOP_PLAN_BODY_H
#define SPAR_LOOP_PLAN_BODY_H

#include "effects/points-to/effects.h"
#include "loop/plan/errno.h"
#include "loop/plan/nest.h"

/* Something that the host hands to every iteration.  */
struct capture {
    tree variable;
    bool by_reference;
    tree declared_size = NULL_TREE; /* in bytes, of what a pointer points at: an expression for the host, or null */
    tree field = NULL_TREE, size_field = NULL_TREE; /* in the context */
};

enum assignment_kind {
    ASSIGNED_ALWAYS,    /* so the last iteration has the last value */
    ASSIGNED_ONE_VALUE, /* `found = 1`: any iteration that assigns it will do */
    ASSIGNED_SOMETIMES
};

/* A private variable, or a member of one, that the code after the loop may read.  */
struct last_value {
    tree variable;
    tree reference; /* the variable, or that member */
    assignment_kind kind;
    tree field = NULL_TREE;                                   /* in the context */
    tree value_field = NULL_TREE, assigned_field = NULL_TREE; /* in a result record */
    tree flag_field = NULL_TREE; /* in a distributed loop's context: whether this share has assigned it */
};

/* A variable of a `private` or `reduce` clause, of which the runtime makes the copies.  */
struct copied_variable {
    const clause *given;
    tree variable; /* what the statements name: for a variable-length array, its pointer */
    enum { IN_CONTEXT, BY_REFERENCE, BY_POINTER } kind;
    tree type;                                      /* of the variable, or of what it points at */
    tree size;                                      /* in bytes: a constant, or a variable of the host */
    tree field = NULL_TREE, size_field = NULL_TREE; /* in the context */
};

/* An assignment that the iterations cannot make independently, or that a private copy lacks.  */
struct bad_assignment {
    enum kind_type { TO_INDEX, TO_RANGE, CARRIED, MISSING } kind;
    tree variable;
    gimple *statement = NULL;      /* null if it is missing */
    bool is_named_outside = false; /* the loop */
};

struct loop_body {
    const loop_nest *nest;
    bool is_inner;                    /* it stands in another marked loop */
    basic_block before, entry, after; /* those of MARKER_BEGIN, MARKER_BODY and MARKER_END */
    region blocks;
    auto_vec<capture> captures;
    auto_vec<tree> privates; /* declared outside the loop; the indices too */
    auto_vec<last_value> last_values;
    auto_vec<copied_variable> copies;
    auto_vec<bad_assignment> bad_assignments;
    errno_plan errno_use;

    tree assumptions = NULL_TREE;      /* an inner loop has none of its own */
    tree footprints = NULL_TREE;       /* likewise */
    tree errno_descriptor = NULL_TREE; /* likewise */
    unsigned ordered_effects = 0;      /* likewise; of spar_loop_effect */
    tree context_type, record_type;
    tree count_fields[SPAR_LOOP_DIMENSIONS];
};

/* body.cc: fills in BODY.  False after an error, if the loop's blocks cannot move to another function.  */
bool plan_body(loop_body *body, function_analysis *analysis, const annotation *mark, bool is_inner);

/* The marked loops that stand in the body, an outer one first.  */
void find_inner_marks(const loop_body &body, vec<const annotation *> *marks);

/* Lists the blocks anew, once the inner loops have been replaced.  */
bool update_blocks(loop_body *body);

/* variables.cc */
void sort_variables(loop_body *body, function_analysis *analysis);

/* context.cc */
void lay_out_records(loop_body *body);
/* Lays out a record whose variables satisfy is_loop_context.  */
void finish_context_record(tree record);
/* The host's variable for the context.  */
tree new_context(const loop_body &body);

/* dump.cc */
void dump_body_plan(FILE *file, const loop_body &body);

#endif
