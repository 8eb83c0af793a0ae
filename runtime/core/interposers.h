/* What the libraries of interpose/ tell libspar as they load.  A member stays null in a program that lacks its
   library. */
#ifndef SPAR_CORE_INTERPOSERS_H
#define SPAR_CORE_INTERPOSERS_H

struct interposers {
    void (*_Atomic rebind_exit)(void);          /* also null if that library stands before libc */
    void *_Atomic own_rand;                     /* the definition in the library for drivers */
    void *_Atomic own_free, *_Atomic next_free; /* the one in the library for MPI, and the one that it calls */
};

extern struct interposers interposers;

/* Has the code that is loaded now call SPar's exit and its kin. */
void rebind_exit(void);

#endif
