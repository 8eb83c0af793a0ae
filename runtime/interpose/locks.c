/* Tells libspar which locks a thread holds; see core/file-locks.h. */
#include <stdio.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

#define FUNCTIONS(X) X(flockfile) X(ftrylockfile) X(funlockfile)
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(FUNCTIONS)

void flockfile(FILE *file) {
    NEXT(flockfile)(file);
    spar_hooks.note_file_lock(file);
}

int ftrylockfile(FILE *file) {
    int failure = NEXT(ftrylockfile)(file);
    if (!failure)
        spar_hooks.note_file_lock(file);
    return failure;
}

void funlockfile(FILE *file) {
    if (spar_hooks.note_file_unlock(file))
        NEXT(funlockfile)(file);
}
