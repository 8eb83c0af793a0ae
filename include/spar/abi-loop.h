/* What generated code tells libspar about a marked loop.  Included by spar/abi.h.

   A loop of D collapsed levels is a box of counters: counter d runs from 0 to count[d] - 1, and level 0 is the
   outermost.  Generated code turns counters into the source's indices, so the runtime sees no type, direction or step.

   The context is a record on the caller's stack.  It starts with `uint64_t count[SPAR_LOOP_DIMENSIONS]`, where unused
   levels hold 1; the variables that the body uses follow.  */
#ifndef SPAR_ABI_LOOP_H
#define SPAR_ABI_LOOP_H

#include <stddef.h>
#include <stdint.h>

#include "abi-formula.h"
#include "abi-version.h"

#define SPAR_LOOP_DIMENSIONS 3

enum spar_source {
    SPAR_FROM_CONTEXT, /* the bytes at `offset` in the context */
    SPAR_IN_CONTEXT,   /* the address of those bytes */
    SPAR_FROM_ADDRESS, /* `address` itself: a variable with static storage */
    SPAR_FROM_MEMORY, /* what a SPAR_FETCH access finds through pointer `base`, which the loop does not use to change it */
    SPAR_FROM_RESULTS,   /* the address of the result records */
    SPAR_FROM_FAILURES,  /* the address of a uint32_t for each assertion: 0, or the more the earlier it has failed */
    SPAR_FROM_STORAGE,   /* see spar_storage */
    SPAR_FROM_ROWS,      /* see spar_rows */
    SPAR_FROM_ROW_PLACES /* likewise */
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
    SPAR_FETCH = 4,         /* the host reads `argument` itself from memory, on the kernel's behalf */
    SPAR_CERTAIN = 8,       /* it is made for every value of the counters and trips for which the condition holds */
    SPAR_ATOMIC = 16,       /* the object's size is in the bits from SPAR_ATOMIC_SIZE_SHIFT up */
    SPAR_ADDS = 32,         /* it is an atomic sum or difference whose result is not used */
    SPAR_POINTERS = 64,     /* see spar_rows */
    SPAR_UNSEEN_CALL = 128, /* no access: if the condition can hold, the loop calls code that the kernel lacks */
    SPAR_ENCLOSING = 256    /* it may be anywhere in the object that the pointer leads into */
};

#define SPAR_ATOMIC_SIZE_SHIFT 16

/* Where `condition` holds, the body touches `size` bytes at `address` through pointer `argument`.  All three are formulas.  */
struct spar_access {
    int64_t argument, flags, condition, address, size;
};

/* What a pointer leads to, for messages and comparisons.  */
enum spar_element_kind { SPAR_BYTES, SPAR_SIGNED, SPAR_UNSIGNED, SPAR_REAL };

struct spar_element {
    int64_t kind, size;
};

/* Device memory in which each owner, a work-item or with SPAR_NEEDS_MEMBERS a work-group, has a slice.  */
enum spar_storage_kind {
    SPAR_SLICES,        /* the slices and nothing else */
    SPAR_FOLDED_SLICES, /* a slice for each work-group, into which it folds those of its items; then theirs */
    SPAR_FOLDED         /* only the work-groups' slices: the items keep theirs in private memory */
};

struct spar_storage {
    int64_t argument, kind;
    int64_t size; /* of a slice: a formula */
    int64_t copy; /* the spar_copy that the first slices are merged into, or -1 */
    /* Null, or what merges those slices into the first: on a grid of the elements, with a buffer, a long distance between
   slices, and their ulong number.  */
    const struct spar_kernel *fold;
};

/* Pointers that the kernel loads, `stride` bytes apart, each to a row of `size` bytes (a formula), or with SPAR_ENCLOSING
   into an object.  They lie `offset` bytes behind the pointers of `parent`, in all that those reach; a parent's rows come
   earlier.  If that is -1, the SPAR_POINTERS accesses of `argument` say where.

   A kernel's rows share one buffer, `argument`.  Its table of `places` has a count, and then so many pairs in order, and one
   more: the first address of a stretch, and the address that the buffer's start would have in that stretch.  */
struct spar_rows {
    int64_t argument, places, flags, stride, size, parent, offset;
    int64_t (*size_of)(const void *pointer); /* null, or in place of `size`: from the address of a row's pointer */
};

/* In place of the line of a kernel's only assertion: it stands for all paths that end the process, which the pool must take.  */
enum { SPAR_RETREATS = -1 };

/* The arguments of __assert_fail.  A null text stands for abort.  */
struct spar_assertion {
    const char *text, *file;
    int64_t line;
    const char *function;
};

struct spar_kernel {
    const char *name;                  /* of the __kernel function */
    const char *source;                /* an OpenCL C program that defines it; null if only the ranges are described */
    const struct spar_import *imports; /* null unless that calls functions of other files */
    const struct spar_argument *arguments;
    const struct spar_formula *formulas;
    const struct spar_access *accesses;
    int64_t argument_count, formula_count, access_count;
    int64_t needs;                       /* bits that the kernel writer hands to the OpenCL module */
    int64_t record_per_iteration;        /* whether each iteration has a result record of its own, or all share one */
    void **state;                        /* a null pointer, for the runtime's own use */
    int64_t members;                     /* the work-items of a work-group, with SPAR_NEEDS_MEMBERS */
    const struct spar_element *elements; /* by argument */
    const struct spar_storage *storage;
    const struct spar_rows *rows;
    const struct spar_assertion *assertions;
    int64_t storage_count, rows_count, assertion_count;
};

/* A private scalar whose last value the code after the loop needs.  An iteration that assigns it stores the value at
   `value` in a result record, and sets the byte at `assigned`.  The runtime copies the last such value to the context.  */
struct spar_result {
    int64_t size, value, assigned, context_offset;
};

/* A variable of a `private` or `reduce` clause.  Each worker runs with a context of its own, which holds or points to
   its copy.  */
struct spar_copy {
    const char *name;
    int64_t offset; /* in the context, of the variable; or of a pointer to it, followed by its bytes in an int64_t */
    int64_t size;   /* of a variable that lies in the context, otherwise 0 */
    int64_t alignment;
    struct spar_element element;
    void (*start)(void *original, void *copy, size_t size); /* null: a copy that is merged starts zeroed */
    void (*merge)(void *original, void *copy, size_t size); /* null for `private` */
    int64_t is_inexact; /* the result may depend on where the iterations are cut, as a floating-point sum does */
};

/* Runs, in order, the iterations with begin[d] <= counter d < end[d].  The box is not empty.  */
typedef void spar_runner(void *context, const uint64_t *begin, const uint64_t *end, void *record);

struct spar_errno_use {
    int64_t is_assigned;       /* by name, so perhaps to zero */
    int64_t is_read_first;     /* an iteration may read it before it assigns it */
    const void *watcher;       /* not null if the program may test what the loop leaves there */
    const char *math_function; /* null, or one that may set it on the host, and would not in a kernel */
    spar_runner *run;          /* null, or a slower runner whose square roots set it too */
};

enum spar_loop_effect { SPAR_LOOP_LEAVES = 1, SPAR_LOOP_PRINTS = 2, SPAR_LOOP_CHECKS_OUTPUT = 4 };

/* What the iterations are seen to do that must come in their order.  */
struct spar_loop_effects {
    int64_t flags;
    void *state; /* a null pointer, for the runtime's own use */
};

/* Functions of libgomp.  A loop that was OpenMP's runs on its threads, so that two pools do not compete.  */
struct spar_openmp {
    void (*parallel)(void (*run)(void *), void *argument, unsigned threads, unsigned flags);
    int (*thread_number)(void), (*most_threads)(void);
};

/* From now on the pool has as many workers as this function says, unless SPAR_WORKERS is set.  */
void spar_size_pool_by(int (*most_threads)(void));

struct spar_loop {
    int64_t version;
    const char *function, *file;
    int64_t line, dimensions;
    const struct spar_twins *const *twins; /* for SPAR_CHECK; what it points at may be null */
    spar_runner *run;
    const struct spar_forms *forms; /* null if `run` is the only one */
    const struct spar_result *results;
    int64_t result_count, record_size;
    const struct spar_kernel *kernel;           /* null unless built for a device, or beside a distributed loop */
    const struct spar_mapping *mapping;         /* null if the kernel is the only one */
    const struct spar_dependences *dependences; /* null if the compiler has proven the iterations independent */
    const struct spar_copy *copies;
    int64_t copy_count, context_size, context_alignment;
    struct spar_assumptions *assumptions;   /* null if it calls nothing in another file */
    struct spar_footprints *footprints;     /* likewise; of the context's address and the counters */
    const struct spar_updates *updates;     /* null unless iterations may update one place */
    const struct spar_errno_use *errno_use; /* null if it cannot set errno */
    struct spar_loop_effects *effects;      /* null if it is sure to have none */
    int (*has_handler)(void);               /* null unless a function in another file may throw to one */
    const struct spar_openmp *openmp;       /* or null */
    int64_t has_brief_iterations;           /* a few statements, with no call and no loop */
    int64_t is_distributed;                 /* this is the start of a spar_distributed_loop */
};

/* A loop whose level 0 is split over the ranks.  A share runs as a whole loop, with its own count and first index.  The
   second half of the results copy the `assigned` bytes of the first half to the context.  */
struct spar_distributed_loop {
    struct spar_loop loop;
    int64_t first_offset, first_size; /* of the first index, in the context */
    int64_t step;
};

/* Adjacent loops over one range, and a kernel that runs an iteration of each in turn.  */
struct spar_fusion {
    const struct spar_loop *const *loops;
    int64_t loop_count;
    const int64_t *first_equal; /* for the arguments of all the loops in turn: the first with the same value */
    const struct spar_kernel
        *kernel;      /* only its name, source, needs and state are set; without a device, just the last */
    uintptr_t *rests; /* one for each loop, zeroed, for the runtime's own use */
};

/* Runs every iteration, on a device or on the pool.  Any thread may call it, from inside another loop too.  */
void spar_loop_run(const struct spar_loop *loop, void *context);

/* The same, but data may stay on the device; see abi-host.h.  Both return whether the thread has any there.  */
int spar_loop_start(const struct spar_loop *loop, void *context);
int spar_fusion_start(const struct spar_fusion *fusion, void *const *contexts);

/* A constructor of each file that has kernels calls this, to start the device in the background.  */
void spar_device_prepare(void);

#endif
