/* Makes undoable what a speculative item does to a file by its name.  A path is relative to the descriptor `folder`, as in
   openat.  None of these changes errno. */
#ifndef SPAR_INTERPOSE_ITEMS_PATHS_H
#define SPAR_INTERPOSE_ITEMS_PATHS_H

#include "stream/journal.h"

/* One call that may create or overwrite a file. */
struct path_change {
    struct call *call;     /* whose journal is locked meanwhile; or null */
    struct record *record; /* that undoes the call if it succeeds; or null */
    bool is_private;       /* as in handles.h */
    uint64_t written_path; /* likewise */
    bool was_made_ahead;   /* a later item has created the path, which now counts as this one's doing */
};

/* Before a call that creates the path or fails. */
struct path_change begin_creating(int folder, const char *path);

/* Before open, with its flags.  Waits if that could not be undone. */
struct path_change begin_opening(int folder, const char *path, int flags);

void end_change(struct path_change change, bool has_succeeded);

/* After a call that chose the name itself. */
void note_created(const char *path);

/* Before a call that changes or removes the path: waits, unless the item has created it.  Returns whether it has. */
bool await_unless_created(int folder, const char *path, const char *reason);

/* After the item has removed or renamed what it created. */
void forget_created(int folder, const char *path);

#endif
