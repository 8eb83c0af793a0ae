/* What the libraries of interpose/ tell libspar as they load.  A member stays null in a program that lacks its
   library. */
#ifndef SPAR_CORE_INTERPOSERS_H
#define SPAR_CORE_INTERPOSERS_H

#include <stdbool.h>

/* The groups of hooks in interpose/items/, by the streams that need them. */
enum hook_group {
    HOOKS_FOR_ALL = 1,
    HOOKS_FOR_LEAVING = 2, /* a part behind the source may leave the loop */
    HOOKS_FOR_JUMPS = 4,   /* and the program may go on */
    HOOKS_FOR_ORDER = 8,   /* a branch that skips a stage changes files */
    HOOKS_FOR_MEMORY = 16  /* the address space is limited */
};

struct call;
struct output;

struct interposers {
    void (*hook_items)(unsigned groups);                                  /* never null, since it is part of libspar */
    bool (*defer_output)(struct call *call, const struct output *output); /* likewise; false if it is due now */
    void (*_Atomic rebind_exit)(void);          /* also null if that library stands before libc */
    void *_Atomic own_rand;                     /* the definition in the library for drivers */
    _Atomic unsigned long mapping_changes;      /* which that library counts */
    void *_Atomic own_free, *_Atomic next_free; /* the one in the library for MPI, and the one that it calls */
};

extern struct interposers interposers;

/* Has the code that is loaded now call SPar's exit and its kin. */
void rebind_exit(void);

#endif
