/* Works out from the operations what each function does to memory, in terms of its parameters and the globals.

   Callees come first, and a call takes its callee's summary in the caller's terms.  A function that takes more than its
   budget of work is tried again with fewer objects, and then gets a coarse summary.  Each says more than the function
   does, never less. */
#ifndef SPAR_SUMMARIES_SOLVER_H
#define SPAR_SUMMARIES_SOLVER_H

#include "summaries/program.h"

struct bytes {
    int32_t low, high;
};

enum { SOMEWHERE = INT32_MIN, NO_BOUND = 1 << 30 };

#define WHOLE_OBJECT ((struct bytes){-NO_BOUND, NO_BOUND})

enum object_kind {
    OBJECT_PARAMETER, /* what parameter `number` points to */
    OBJECT_RESULT,    /* the place that the function returns its value in */
    OBJECT_SYMBOL,    /* for a thread-local, the one that part `number` sees */
    OBJECT_LOCAL,     /* of the operation `site` */
    OBJECT_HEAP,      /* allocated by the operation `site`; if that is a call, its callee knows it as `inner` */
    OBJECT_POINTEE,   /* what a pointer in `bytes` of `parent` led to before any store that we see */
    OBJECT_REACHABLE  /* all that the pointers in `parent` lead to, however far */
};

/* Objects are interned: equal ones are the same pointer. */
struct object {
    uint64_t stamp; /* of the last set that was indexed with it; it then had this position there */
    size_t position;
    enum object_kind kind;
    struct object *parent, *inner;
    struct symbol *symbol; /* also a local's name */
    const struct operation *site;
    struct bytes bytes;
    int32_t number, type;
    bool is_opaque; /* unseen code has filled it */

    /* For the call in hand: where the object's translation is kept. */
    uint64_t call;
    size_t translation;
};

/* Which element an address is; see PICKS_NEXT. */
struct pick {
    uint16_t mask, shifted;
    int16_t shift;
    bool is_scaled;
};

enum address_flag {
    IS_UNCHECKED = 1, /* it owes something to code that the caller's compiler did not see */
    IS_ANY_ITEMS = 2, /* made for one item, but found again in memory that all the items share */
    IS_CONST = 4,
    IS_TALLY = 8,            /* of an access; see OP_IS_TALLY */
    WAS_STORED_CONST = 16,   /* in a pointer to const */
    IS_CONSTANT_STORE = 32,  /* of an access; see OP_SETS_CONSTANT */
    MAY_BE_REPLACED = 64,    /* found in a pointer that the function may have set by then */
    IS_FROM_SAME_CALL = 128, /* under IS_ANY_ITEMS: the call that finds it has stored it, for the earlier item */
    IS_LOCKED = 256,         /* of an access; see OP_IS_LOCKED */
    IS_PRINT = 512,          /* likewise */
    IS_CHECKED = 1024,
    IS_VIRTUAL = 2048 /* of an access: a virtual call leads there, which the checks of a marked loop do not follow */
};

struct address {
    struct object *base;
    int32_t offset;      /* or SOMEWHERE */
    struct bytes bounds; /* of the member that it points into */
    struct pick pick;
    uint16_t flags;
    uint16_t publisher; /* under IS_ANY_ITEMS: the first part that may store it in shared memory */
    uint32_t lender;    /* the number of the function whose result this may be, unless it is freed; or 0 */
};

/* It has at most one address for each object. */
typedef LIST_OF(struct address) address_set;

struct stored_pointer {
    struct object *holder;
    struct bytes bytes;
    struct address value;
    const struct operation *first; /* the earliest operation that stores it */
    int32_t first_part;
};

struct access {
    enum operation_code kind; /* OP_READ, OP_WRITE or OP_FREE */
    struct address place;     /* its bounds are the bytes accessed */
    const struct body *body;  /* with `operation`, the place in the source */
    const struct operation *operation;
    const struct operation *statement; /* the outermost call, or else `operation` */
    const struct symbol *entry;        /* the first function in another file on the way there; or null */
};

struct summary {
    LIST_OF(struct stored_pointer) stores;
    LIST_OF(struct access) accesses;
    bool is_coarse;
};

/* In steps of a few nanoseconds. */
struct budget {
    uint64_t component; /* for the functions of one cycle of calls, or for one that is in none */
    uint64_t total;
};

/* How much of the memory behind a parameter or a global is told apart. */
enum detail {
    BY_PATH,   /* each chain of pointers leads to an object */
    BY_MEMBER, /* all that lies two or more pointers away is one object for each of the first pointers */
    BY_ROOT    /* all that it leads to is one object */
};

struct solver {
    struct program *program;
    struct budget budget;
    LIST_OF(const struct symbol *) shared; /* functions whose own state cannot race */
    bool is_linking;                       /* more of the program may be loaded later */
    enum detail detail;                    /* of the function in hand */
    uint64_t work, calls, stamps;
    struct function *functions; /* by symbol number */
    LIST_OF(struct function *) stack;
    unsigned visits;
    struct map interned;
    LIST_OF(struct object *) objects;
};

/* The program gains no more units after this. */
void start_solver(struct solver *solver, struct program *program, struct budget budget);
void release_solver(struct solver *solver);

const struct summary *summary_of(struct solver *solver, struct symbol *function);

/* coarse.c: the last resort, for a function that has a body. */
void summarize_coarsely(struct solver *solver, struct symbol *function, struct summary *summary);

#endif
