#include "stream/leftover-folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/wait.h"

static light_lock lock; /* guards the list */
static LIST_OF(char *) paths;
static atomic_bool has_any;

void note_leftover_folder(const char *path) {
    char *copy = strdup(path);
    if (!copy)
        fatal("out of memory");
    lock_acquire(&lock);
    LIST_APPEND(&paths, copy);
    has_any = true;
    lock_release(&lock);
}

/* The longest path comes first, and so a folder before the one around it. */
char *take_leftover_folder(void) {
    if (!has_any)
        return NULL;
    lock_acquire(&lock);
    char **longest = NULL, *path = NULL;
    LIST_EACH (each, &paths)
        if (!longest || strlen(*each) > strlen(*longest))
            longest = each;
    if (longest) {
        path = *longest;
        *longest = paths.items[--paths.count];
    }
    has_any = paths.count > 0;
    lock_release(&lock);
    return path;
}

void remove_leftover_folders(void) {
    int saved_errno = errno;
    for (char *path; (path = take_leftover_folder()); free(path))
        rmdir(path);
    errno = saved_errno;
}
