#include "core/file-locks.h"

#include <errno.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/fatal.h"
#include "core/signal-mask.h"
#include "core/thread.h"
#include "core/wait.h"

/* glibc's list of open files, and its _IO_lock_t. */
extern FILE *_IO_list_all;

struct file_lock {
    int word, depth;
    void *owner;
};

/* How many times this thread has locked a file, and one that can be written. */
static _Thread_local unsigned locks, output_locks;

/* A file is here once for each time that it was locked. */
static struct {
    light_lock lock;
    FILE **files;
    atomic_uint count;
    unsigned capacity;
} released;

__attribute__((no_sanitize("thread"))) static bool holds_file_lock(FILE *file) {
    struct file_lock *lock = (struct file_lock *)file->_lock;
    return lock && __atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == (void *)pthread_self();
}

void note_file_lock(FILE *file) {
    locks++;
    output_locks += __fwritable(file) != 0;
}

static bool forget_released(const FILE *file) {
    lock_acquire(&released.lock);
    unsigned index = 0;
    while (index < released.count && released.files[index] != file)
        index++;
    bool is_found = index < released.count;
    if (is_found)
        released.files[index] = released.files[--released.count];
    lock_release(&released.lock);
    return is_found;
}

bool note_file_unlock(FILE *file) {
    if (released.count && !holds_file_lock(file) && forget_released(file))
        return false;
    locks -= locks != 0;
    output_locks -= output_locks && __fwritable(file);
    return true;
}

/* The folder has a link for each thread, and two more. */
static bool is_only_program_thread(void) {
    int saved_errno = errno;
    struct stat folder;
    bool is_alone = !is_own_thread() && stat("/proc/self/task", &folder) == 0 && folder.st_nlink <= 3 + own_threads();
    errno = saved_errno;
    return is_alone;
}

static void release(FILE *file) {
    if (released.count == released.capacity) {
        released.capacity = 2 * released.capacity + 4;
        released.files = realloc(released.files, released.capacity * sizeof *released.files);
        if (!released.files)
            fatal("out of memory");
    }
    funlockfile(file);
    released.files[released.count++] = file;
}

enum file_locks release_file_locks(bool may_release) {
    if (!locks && !holds_file_lock(stderr))
        return FILE_LOCKS_HARMLESS;
    if (!may_release || !is_only_program_thread())
        return output_locks || holds_file_lock(stderr) ? FILE_LOCKS_KEPT : FILE_LOCKS_HARMLESS;
    for (FILE *file = _IO_list_all; file; file = file->_chain)
        while (holds_file_lock(file))
            release(file);
    return FILE_LOCKS_RELEASED;
}

void retake_file_locks(void) {
    while (released.count)
        flockfile(released.files[--released.count]);
}
