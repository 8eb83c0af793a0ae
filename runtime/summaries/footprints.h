/* A body of the kind BODY_FOOTPRINTS: the addresses that a function touches, as formulas of its parameters.

   Operations are counted from 1, and `value` and `other` name earlier ones.  For
   `void clear(int *row, long n) { for (long x = 0; x < n; x++) row[x] = 0; }` they are

       1 PARAMETER 0;  2 PARAMETER 1;  3 COUNTER below 2;  4 CONSTANT 4;  5 MULTIPLY 3, 4;  6 OFFSET 1, 5;  WRITE at 6, size 4

   Conditions are left out, so a function may touch less.  The `size` of a value is its bits, negative if it is
   signed, and 0 for a pointer or a size_t. */
#ifndef SPAR_SUMMARIES_FOOTPRINTS_H
#define SPAR_SUMMARIES_FOOTPRINTS_H

enum footprint_code {
    FOOT_UNKNOWN = 32, /* the first code, past those of operation_code */
    FOOT_VARYING,      /* known to each of a stream's items, but not before the run */
    FOOT_CONSTANT,     /* the low half is `offset`, and the high half `shift` */
    FOOT_PARAMETER,    /* number `offset` */
    FOOT_ADDRESS,      /* of `symbol` */
    FOOT_COUNTER,      /* from 0 up to below `value` */
    FOOT_LOAD,         /* from `value`, of memory with the tag `type` */
    FOOT_ARRAY,        /* `value`, which is the address of an array of `other` bytes */
    FOOT_CONVERT,
    FOOT_OFFSET, /* the pointer `value`, plus `other` bytes */
    FOOT_ADD,
    FOOT_SUBTRACT,
    FOOT_MULTIPLY,
    FOOT_SHIFT_LEFT,
    FOOT_SHIFT_RIGHT,
    FOOT_DIVIDE,
    FOOT_REMAINDER,
    FOOT_MINIMUM,
    FOOT_MAXIMUM,
    FOOT_AND,
    FOOT_OR,
    FOOT_XOR,

    /* These have no value.  In a stream, the item makes them in `part`, and `picks` has a bit for each part that a later
       item may be in by then. */
    FOOT_READ, /* `other` bytes at `value`, with the tag `type` */
    FOOT_WRITE,
    FOOT_STORE,      /* memory with the tag `type`, somewhere behind `value`, gets `other`; see footprints/cells.h */
    FOOT_ARGUMENT,   /* the next call's next one is `value`; `symbol` may name it */
    FOOT_CALL,       /* of `symbol`, or with none through a pointer.  Later operations may name it for its result */
    FOOT_RETURN,     /* the function's result is `value` */
    FOOT_SHARE,      /* a clause vouches for the function or the variable `symbol` */
    FOOT_DESTRUCTOR, /* after a jump, `symbol` is given what the call has changed */
    FOOT_MEMBER /* the stream's own code reads `size` bytes at `offset` in a struct of `type`; or writes them, if `flags` */
};

enum footprint_flag {
    FOOT_IS_OWN = 1,            /* ARGUMENT, STORE: no other item has what it points to */
    FOOT_LEADS_TO_OWN = 2,      /* ARGUMENT, STORE: nor what the pointers there lead to */
    FOOT_IS_UNSETTLED = 4,      /* ARGUMENT: what it points to may change before the call */
    FOOT_SETS_CONSTANT = 8,     /* WRITE: as in `failed = 1` */
    FOOT_SETS_POINTERS = 16,    /* WRITE */
    FOOT_IS_UNCLAIMED = 32,     /* CALL: it comes before the part in which items make their claims */
    FOOT_IS_STRING = 64,        /* READ, WRITE: as OP_IS_STRING */
    FOOT_IS_SEEN = 128,         /* CALL: of the same file, so only what has no formula is left to libspar */
    FOOT_SHOWS_ARGUMENTS = 256, /* CALL: after a jump, the program may look at what its arguments lead to */
    FOOT_SHOWS_GLOBALS = 512,   /* CALL: or at the globals of other files */
    FOOT_SHARES_ROOT = 1024,    /* ARGUMENT: another part starts from the same variable */
    FOOT_SHOWS_REACHED = 16384, /* CALL: as FOOT_SHOWS_ARGUMENTS, also where the prototypes allow no write */
    FOOT_IS_EXCERPT = 1 << 18,  /* CALL: of statements in the loop whose addresses the compiler could not tell */
    FOOT_IS_UNTOLD = 1 << 19,   /* CALL: it may touch anything */
    FOOT_MIXES_OWN = 1 << 21,   /* CALL: it is given blocks that the item frees, which may lead to shared memory */
    FOOT_IS_QUIET = 1 << 20     /* CALL: only its result and its stores count */
};

enum { FOOT_ALL_OWN = FOOT_IS_OWN | FOOT_LEADS_TO_OWN };

/* The FOOT_SHOWS flags, shifted left by this, say the same of a failure; see spar_item_await_failures. */
enum { FOOT_FAILURE_SHIFT = 3 };

/* Memory with one tag is taken not to be that with another.  This one may be any; those of members are odd. */
enum { ANY_TAG = 0 };

/* As the type of a FOOT_MEMBER or of a territory's state: a row, to which a table of pointers leads. */
enum { ROW_TYPE = -1 };

/* What a function, or a call with all its callees, may have. */
enum { MOST_FOOTPRINT_OPERATIONS = 2048, MOST_FOOTPRINT_ARGUMENTS = 32 };

#endif
