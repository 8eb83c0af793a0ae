/* Which item has opened a descriptor, and what kind of file it is.  None of these changes errno. */
#ifndef SPAR_INTERPOSE_ITEMS_HANDLES_H
#define SPAR_INTERPOSE_ITEMS_HANDLES_H

#include <dirent.h>
#include <stdio.h>

#include "stream/run.h"

struct opened {
    int descriptor; /* negative for a FILE in memory */
    FILE *file;     /* this or the next, if the descriptor came with one */
    DIR *folder;
    bool is_private;       /* what is written to it can be undone, or concerns no other item */
    uint64_t written_path; /* a digest, if it was opened for writing by its name; or 0 */
    const void *site;      /* where the program called */
};

/* For this thread's item. */
void note_opened(struct opened opened);

/* The same when fdopen has given its descriptor a FILE. */
void note_file(FILE *file);

/* Comes before the close, on any thread. */
void note_closed(int descriptor, FILE *file);

/* Grows with each close.  While it stands still, a FILE or a descriptor stays the same file. */
extern _Atomic uint64_t closings;

/* Negative for a FILE in memory. */
int descriptor_of(FILE *file);

/* Whether the call's item has opened it; and whether, besides, it may write to it at once. */
bool is_own(struct call *call, int descriptor);
bool is_own_file(struct call *call, FILE *file);
bool is_private(struct call *call, int descriptor);

/* Whether an item before this thread's has opened that path for writing, and has not closed it.  May change errno. */
bool is_open_in_earlier_item(uint64_t written_path);

enum file_kind {
    FILE_SEEKABLE,
    FILE_OF_BYTES,   /* a pipe, a terminal, a connection, memory */
    FILE_OF_MESSAGES /* or anything else of which bytes alone say too little */
};

enum file_kind kind_of(const struct call *call, int descriptor);

#endif
