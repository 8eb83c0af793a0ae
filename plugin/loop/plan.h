/* What the kernel writer receives for a marked loop.

   `iteration` is a private function in SSA form that runs one iteration and returns nothing.  It is thrown away
   afterwards.  At every -O level:

   - Every call to a function whose body the file shows is inlined, through constant function pointers too, and
     constants, copies and small local records are propagated.  A statement's gimple_block gives its call chain.  Calls
     that remain go to built-ins, to functions without a body, through unknown pointers, or are recursive or variadic.
   - Its parameters are `counters`, then `arguments`; it uses their default definitions.  It works out the source's
     indices from the counters, and stores last values through a pointer argument like any other.
   - It names no variable with static storage, except string literals and read-only variables that have an initializer
     without addresses (is_constant_table).  The others have become arguments.
   - Every access to memory is to one of its own locals, to such a constant, or through a pointer that derives from
     SPAR_PASS_POINTER arguments by copies, POINTER_PLUS_EXPR, ADDR_EXPR, PHI, COND_EXPR, MIN_EXPR and MAX_EXPR.  */
#ifndef SPAR_LOOP_PLAN_H
#define SPAR_LOOP_PLAN_H

#include "gcc-compat.h"

#include <spar/abi.h>

/* Element i becomes spar_kernel.arguments[i].  */
struct kernel_argument {
    tree parameter;       /* a PARM_DECL, named after the source where possible: an integer, a real or a pointer */
    spar_passing passing; /* SPAR_PASS_NOTHING: the function does not use it, and the kernel should not take it */

    spar_source source;
    tree variable; /* the source's variable that a pointer points at, if there is one */
    int base;
    HOST_WIDE_INT offset;
    int bound; /* the argument that holds a pointer's declared size in bytes, or -1 */
};

struct kernel_plan {
    location_t location;
    const char *function_name; /* of the function that holds the loop */
    function *iteration;
    unsigned dimensions;
    /* Unsigned PARM_DECLs of 32 or 64 bits, outermost level first.  The level's count fits the same type.  */
    tree counters[SPAR_LOOP_DIMENSIONS];
    auto_vec<kernel_argument> arguments;
};

struct written_kernel {
    const char *name, *source; /* for spar_kernel; the writer owns them */
    HOST_WIDE_INT needs;
};

/* Whether DECL stays in the iteration by name, for the kernel's text to define.  */
bool is_constant_table(tree decl);

/* The kernel writer's side; it alone decides the kernel's parameters.  cfun is the iteration in the first two.  */

/* Reports each call and type that OpenCL cannot do, and returns whether there was none.  It runs before anything is
   said about pointers, so the last two promises above do not hold yet.  */
bool check_kernel(const kernel_plan &plan);

/* Returns false after an error.  */
bool write_kernel(const kernel_plan &plan, written_kernel *kernel);

/* Writes foo.cl.  Called once, after the last kernel of a file that has any.  */
void finish_kernel_file();

#endif
