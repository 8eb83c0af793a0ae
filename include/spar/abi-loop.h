/* What generated code tells libspar about a marked loop.  Included by spar/abi.h.

   A loop of D collapsed levels is a box of counters: counter d runs from 0 to count[d] - 1, and level 0 is the
   outermost.  Generated code turns counters into the source's indices, so the runtime sees no type, direction or step.

   The context is a record on the caller's stack.  It starts with `uint64_t count[SPAR_LOOP_DIMENSIONS]`, where unused
   levels hold 1; the variables that the body uses follow.  */
#ifndef SPAR_ABI_LOOP_H
#define SPAR_ABI_LOOP_H

#include <stdint.h>

#define SPAR_LOOP_VERSION 1
#define SPAR_LOOP_DIMENSIONS 3

/* A formula is an integer expression over the counters and a kernel's arguments, without overflow.  Operands a, b and
   c are the numbers of earlier formulas unless said otherwise.  A condition is a formula that is not zero.  */
enum spar_operation {
    SPAR_CONSTANT, /* the number a */
    SPAR_ARGUMENT, /* the value of argument a, which is signed if b is not 0 */
    SPAR_COUNTER,  /* the counter of level a */
    SPAR_TRIP,     /* how often inner loop b (a number) has gone round: anything from 0 to a */
    SPAR_ANY,      /* depends on data: anything from 0 to a */
    SPAR_ADD,
    SPAR_SUBTRACT,
    SPAR_MULTIPLY,
    SPAR_DIVIDE,      /* rounds towards zero */
    SPAR_SHIFT_LEFT,  /* a * 2^b */
    SPAR_SHIFT_RIGHT, /* a / 2^b, rounded down */
    SPAR_MASK,        /* a & b */
    SPAR_WRAP,        /* a, converted to an integer type of b bits (a number), which is signed if c is not 0 */
    SPAR_LESS,
    SPAR_EQUAL,
    SPAR_SELECT /* a ? b : c */
};

struct spar_formula {
    int64_t operation, a, b, c;
};

enum spar_source {
    SPAR_FROM_CONTEXT, /* the bytes at `offset` in the context */
    SPAR_IN_CONTEXT,   /* the address of those bytes */
    SPAR_FROM_ADDRESS, /* `address` itself: a variable with static storage */
    SPAR_FROM_MEMORY, /* what a SPAR_FETCH access finds through pointer `base`, which the loop does not use to change it */
    SPAR_FROM_RESULTS /* the address of the result records */
};

enum spar_passing {
    SPAR_PASS_NOTHING, /* only formulas use it */
    SPAR_PASS_SCALAR,
    SPAR_PASS_POINTER
};

/* A value of at most 8 bytes that is the same in every iteration.  */
struct spar_argument {
    const char *name;
    const void *address;
    int64_t source, passing, size, base, offset;
    int64_t object_size; /* the bytes of the variable that a pointer points at, or 0 if that is not known */
};

enum spar_access_flags {
    SPAR_READ = 1,
    SPAR_WRITE = 2,
    SPAR_CERTAIN = 4, /* every iteration makes this access */
    SPAR_FETCH = 8    /* the host reads `argument` itself from memory, on the kernel's behalf */
};

/* Where `condition` holds, the body touches `size` bytes at `address` through pointer `argument`.  All three are formulas.  */
struct spar_access {
    int64_t argument, flags, condition, address, size;
};

struct spar_kernel {
    const char *name;   /* of the __kernel function */
    const char *source; /* an OpenCL C program that defines it */
    const struct spar_argument *arguments;
    const struct spar_formula *formulas;
    const struct spar_access *accesses;
    int64_t argument_count, formula_count, access_count;
    int64_t needs;                /* bits that the kernel writer hands to the OpenCL module */
    int64_t record_per_iteration; /* whether each iteration has a result record of its own, or all share one */
};

/* A private scalar whose last value the code after the loop needs.  An iteration that assigns it stores the value at
   `value` in a result record, and sets the byte at `assigned`.  The runtime copies the last such value to the context.  */
struct spar_result {
    int64_t size, value, assigned, context_offset;
};

struct spar_loop {
    int64_t version;
    const char *function, *file;
    int64_t line, dimensions;
    /* Runs, in order, the iterations with begin[d] <= counter d < end[d].  The box is not empty.  */
    void (*run)(void *context, const uint64_t *begin, const uint64_t *end, void *record);
    const struct spar_result *results;
    int64_t result_count, record_size;
    const struct spar_kernel *kernel; /* null unless built for a device */
};

/* Runs every iteration, on a device or on the pool.  Any thread may call it, from inside another loop too.  */
void spar_loop_run(const struct spar_loop *loop, void *context);

#endif
