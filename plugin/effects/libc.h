/* What the C library's functions do beyond what their prototypes say. */
#ifndef SPAR_EFFECTS_LIBC_H
#define SPAR_EFFECTS_LIBC_H

enum libc_result {
    RETURNS_NOTHING_KNOWN,
    RETURNS_FRESH,   /* new memory, or a new handle */
    RETURNS_FIRST,   /* its first argument */
    RETURNS_INSIDE,  /* a pointer into its first argument */
    RETURNS_RESIZED, /* new memory, or its first argument */
    RETURNS_STATE,   /* storage that `state` names, and that the next call reuses */
    RETURNS_ERRNO
};

enum libc_flag {
    LIBC_EXITS = 1,
    LIBC_READS_ERRNO = 2,
    LIBC_UNWINDS = 4,     /* leaves through the caller's frames */
    LIBC_READS_STATE = 8, /* and does not change it */
    LIBC_EXTERNAL = 16    /* acts on the world outside the process */
};

struct libc_function {
    const char *name;
    const char *arguments; /* see libc.def */
    libc_result result;
    const char *state; /* what it keeps between calls, or null */
    unsigned flags;
};

/* Null for a function that is not in the table, or that the program defines itself. */
const libc_function *find_libc_function(tree function);

#endif
