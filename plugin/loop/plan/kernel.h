/* What the kernel writer receives for a marked loop.

   `iteration` is a private function in SSA form that runs one iteration and returns nothing.  It is thrown away
   afterwards.  At every -O level:

   - Every call to a function whose body the file shows is inlined, through known function pointers too, and
     constants, copies and small local records are propagated.  A statement's gimple_block gives its call chain.  Calls
     that remain are notes, go to built-ins, to functions without a body, through unknown pointers, or are recursive or
     variadic.
   - Its parameters are `counters`, then `arguments`; it uses their default definitions.  It works out the source's
     indices from the counters, and stores last values through a pointer argument like any other.
   - It names no function's address, and no variable with static storage except string literals and read-only variables
     that have an initializer without addresses (is_constant_table).  The others have become arguments.
   - Every access to memory is to one of its own locals, to such a constant, or through a pointer that derives from
     SPAR_PASS_POINTER arguments by copies, POINTER_PLUS_EXPR, ADDR_EXPR, PHI, COND_EXPR, MIN_EXPR, MAX_EXPR and NOTE_ROW.  */
#ifndef SPAR_LOOP_PLAN_KERNEL_H
#define SPAR_LOOP_PLAN_KERNEL_H

#include "gcc-compat.h"

#include <spar/abi.h>

/* Element i becomes spar_kernel.arguments[i].  */
struct kernel_argument {
    tree parameter; /* a PARM_DECL, named after the source where possible: an integer, a real or a pointer */
    spar_source source;
    spar_passing passing = SPAR_PASS_NOTHING; /* nothing: the kernel does not need it */

    tree variable = NULL_TREE; /* the source's variable or function that a pointer points at, if there is one */
    tree field = NULL_TREE;    /* in the context */
    int base = -1;
    HOST_WIDE_INT offset = 0;
    bool is_restricted = false;
    int bound = -1; /* the argument that holds a pointer's declared size in bytes */

    /* What the iteration does through it.  */
    bool reads = false, writes = false;
    bool is_own = true; /* no two iterations are seen to touch the same byte */
    spar_element element = {.kind = SPAR_BYTES, .size = 0};
};

/* Memory of which each work-item has its own, or each work-group if the kernel has members.  */
struct kernel_storage {
    int argument;
    HOST_WIDE_INT size = -1; /* in bytes, if it is a constant */
    int size_formula = -1;

    /* For a reduction.  */
    int copy = -1;                    /* among the loop's */
    tree_code operation = ERROR_MARK; /* CALL_EXPR if the host merges every copy */
    tree scalar = NULL_TREE;
    int original = -1; /* the argument that the copies start as, unless they start as the identity */
    bool is_in_context = false;
};

struct kernel_plan {
    location_t location;
    const char *function_name; /* of the function that holds the loop */
    function *iteration;
    unsigned dimensions;
    /* Unsigned PARM_DECLs of 32 or 64 bits, outermost level first.  The level's count fits the same type.  */
    tree counters[SPAR_LOOP_DIMENSIONS];
    auto_vec<kernel_argument> arguments;
    auto_vec<kernel_storage> storage;

    /* If this is not 0, so many work-items run each iteration together.  Outside the blocks that they share out, all
       compute the same values, and only one may write to memory that they have in common.  */
    unsigned members = 0;
    mutable hash_set<basic_block> shared_out;
    mutable hash_set<tree> common_objects;
};

/* One loop's iteration as an OpenCL function, and a kernel that calls one or more of those.  */
struct written_step;
struct written_kernel {
    const char *name, *source; /* for spar_kernel; the writer owns them */
    HOST_WIDE_INT needs;
    tree imports; /* a pointer, or null */
};

/* Whether DECL stays in the iteration by name, for the kernel's text to define.  */
bool is_constant_table(tree decl);

spar_storage_kind storage_kind(const kernel_plan &plan, const kernel_storage &storage);

/* The bytes of the variable that ARGUMENT points at, or 0 if they are not known.  */
HOST_WIDE_INT object_size(const kernel_argument &argument);
spar_element element_of_type(tree type);

#endif
