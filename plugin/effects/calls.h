/* Describes any call: from the libc table, GCC's attributes, or the prototype.  A callee with a body is only named here;
   its summary says what it does. */
#ifndef SPAR_EFFECTS_CALLS_H
#define SPAR_EFFECTS_CALLS_H

enum call_kind {
    CALL_KNOWN,     /* the description is the whole truth: the libc table, a built-in, a marker, a const function */
    CALL_BODY,      /* this file defines the callee */
    CALL_PROTOTYPE, /* only its declaration is known, so the description is all that the declaration allows */
    CALL_INDIRECT   /* through a pointer; the description is all that its type allows */
};

/* A pointer that a call returns, or stores through an argument, may be any of these. */
struct pointer_outcome {
    bool is_fresh;           /* new memory, or a new handle */
    uint64_t same_as;        /* bit n: argument n itself */
    uint64_t inside;         /* bit n: some place in the object that argument n points into */
    uint64_t loaded_through; /* bit n: a pointer that was stored behind argument n, or a place in its target */
    const char *state;       /* storage that this library state owns; or null */
};

/* What a call does with one argument. */
struct argument_use {
    bool reads, writes, frees;      /* the memory behind it */
    bool reads_inner, writes_inner; /* what the pointers in that memory lead to; const targets are never written */
    bool is_atomic;
    bool is_whole;      /* every one of the `size` bytes is accessed */
    bool is_string;     /* the access ends at a null character */
    bool is_descriptor; /* an integer that stands for a file, which is the memory that is accessed */
    bool is_called;     /* a function that the callee may call, with its other arguments */
    bool escapes;       /* the callee may keep the pointer */
    tree size;          /* the most bytes accessed, as a GENERIC expression of the arguments; null if unknown */
    pointer_outcome stored;
};

enum call_flag {
    CALL_SETS_ERRNO = 1 << 0,
    CALL_READS_ERRNO = 1 << 1,
    CALL_EXITS = 1 << 2,
    CALL_UNWINDS = 1 << 3,  /* leaves through the caller's frames */
    CALL_EXTERNAL = 1 << 4, /* acts on the world outside the process */
    CALL_LOCKS = 1 << 5,    /* takes a mutual-exclusion lock */
    CALL_UNLOCKS = 1 << 6,
    CALL_RUNS_ONCE = 1 << 7 /* calls its function once in the whole process, and every caller waits for that */
};

/* State that a library keeps between calls, such as "stdout" or "rand". */
struct state_use {
    const char *name;
    bool writes;
};

struct call_description {
    call_kind kind;
    tree callee;                         /* null for an indirect or internal call */
    auto_vec<argument_use, 8> arguments; /* one for each, or none for CALL_BODY */
    auto_vec<state_use, 2> states;
    pointer_outcome result;
    unsigned flags; /* call_flag */

    /* `target` is a function that an indirect call may reach.  Works before SSA form and in it. */
    explicit call_description(const gcall *call, tree target = NULL_TREE);
};

#endif
