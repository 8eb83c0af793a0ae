/* Counts the calls that may map or unmap a file or shared memory, for memory/mappings.c.  An allocator may call these while
   the next definitions are being looked up; the system call then serves. */
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "interpose/hooks.h"
#include "interpose/next.h"

#define FUNCTIONS(X) X(mmap) X(munmap) X(mremap) X(shmat) X(shmdt)
DEFINE_NEXT(FUNCTIONS)

__attribute__((constructor)) static void load(void) {
    find_next();
}

/* No kernel touches what a driver maps. */
static void count_change(void) {
    if (!spar_hooks.is_in_driver())
        spar_hooks.interposers->mapping_changes++;
}

static void count_if_any_mapping(void) {
    if (spar_hooks.interposers->mapping_changes > 0)
        count_change();
}

void *mmap(void *address, size_t size, int access, int flags, int file, off_t offset) {
    void *mapped = NEXT(mmap) ? next.mmap(address, size, access, flags, file, offset)
                              : (void *)syscall(SYS_mmap, address, size, access, flags, file, offset);
    if ((flags & MAP_TYPE) != MAP_PRIVATE || !(flags & MAP_ANONYMOUS))
        count_change();
    return mapped;
}

void *mmap64(void *address, size_t size, int access, int flags, int file, off64_t offset) {
    return mmap(address, size, access, flags, file, offset);
}

int munmap(void *address, size_t size) {
    int status = NEXT(munmap) ? next.munmap(address, size) : (int)syscall(SYS_munmap, address, size);
    count_if_any_mapping();
    return status;
}

void *mremap(void *address, size_t old_size, size_t size, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *target = flags & ~MREMAP_MAYMOVE ? va_arg(rest, void *) : NULL;
    va_end(rest);
    void *moved = NEXT(mremap) ? next.mremap(address, old_size, size, flags, target)
                               : (void *)syscall(SYS_mremap, address, old_size, size, flags, target);
    count_if_any_mapping();
    return moved;
}

void *shmat(int segment, const void *address, int flags) {
    void *attached = NEXT(shmat)(segment, address, flags);
    count_change();
    return attached;
}

int shmdt(const void *address) {
    int status = NEXT(shmdt)(address);
    count_if_any_mapping();
    return status;
}
