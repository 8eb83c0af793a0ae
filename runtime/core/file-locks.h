/* A thread may hold the locks of FILEs, by flockfile, while helpers work for it.  They would wait for those for ever:

       flockfile(stdout);
       #pragma spar stream
       for (...) printf("%d\n", work(i));

   If the program has no other thread, nobody can tell that the locks are released meanwhile. */
#ifndef SPAR_CORE_FILE_LOCKS_H
#define SPAR_CORE_FILE_LOCKS_H

#include <stdbool.h>
#include <stdio.h>

enum file_locks {
    FILE_LOCKS_HARMLESS, /* none, or only of files that are read */
    FILE_LOCKS_RELEASED, /* until retake_file_locks */
    FILE_LOCKS_KEPT      /* so this thread must do all the work */
};

/* Costs nothing unless the thread holds a lock. */
enum file_locks release_file_locks(bool may_release);
void retake_file_locks(void);

/* For the interposers, after a lock and before an unlock.  False if the file's lock is among those released. */
void note_file_lock(FILE *file);
bool note_file_unlock(FILE *file);

#endif
