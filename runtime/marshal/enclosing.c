#include "marshal/enclosing.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/sizes.h"

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif

__attribute__((weak)) int __asan_address_is_poisoned(const volatile void *address);

void note_callers_stack(struct object_finder *finder, void *stack_pointer) {
    char *thread = (char *)pthread_self();
    if (thread != finder->thread)
        finder->stack_end = NULL;
    finder->thread = thread;
    finder->stack_pointer = stack_pointer;
}

void leave_out(struct object_bounds *bounds, const char *address, struct object_bounds other) {
    if (other.end <= address && other.end > bounds->start)
        bounds->start = other.end;
    else if (other.start > address && other.start < bounds->end)
        bounds->end = other.start;
}

static bool holds(struct object_bounds bounds, const char *address) {
    return address >= bounds.start && address < bounds.end;
}

/* Finds the readable mapping around an address. */
static bool find_mapping(const char *address, struct object_bounds *found, bool *is_file) {
    FILE *list = fopen("/proc/self/maps", "re");
    if (!list)
        return false;
    bool has_found = false;
    uintptr_t start, end, inode;
    char access[5];
    while (!has_found && fscanf(list, "%" SCNxPTR "-%" SCNxPTR " %4s %*s %*s %" SCNuPTR "%*[^\n]", &start, &end, access,
                                &inode) == 4) {
        *found = (struct object_bounds){.start = (char *)start, .end = (char *)end};
        *is_file = inode != 0;
        has_found = holds(*found, address) && access[0] == 'r';
    }
    fclose(list);
    return has_found;
}

static bool find_stack(struct object_finder *finder, const char *address, struct object_bounds *found) {
    if (!finder->stack_pointer)
        return false;
    bool is_file;
    if (!finder->stack_end && find_mapping(finder->stack_pointer, found, &is_file)) {
        leave_out(found, finder->stack_pointer, (struct object_bounds){finder->thread, finder->thread + 1});
        finder->stack_end = found->end;
    }
    *found = (struct object_bounds){.start = finder->stack_pointer, .end = finder->stack_end};
    return holds(*found, address);
}

bool is_on_callers_stack(struct object_finder *finder, const char *address) {
    return find_stack(finder, address, &(struct object_bounds){0});
}

/* A mapping may be longer than its file, and reading that part is a fault.  Of the others only the stack is known to be
   one object: the system merges neighbours. */
static bool find_mapped_object(const struct object_finder *finder, const char *address, struct object_bounds *found) {
    bool is_file;
    if (!find_mapping(address, found, &is_file))
        return false;
    if (!is_file) {
        bool is_stack = holds(*found, finder->stack_pointer);
        found->end = finder->stack_end;
        return is_stack && holds(*found, address);
    }
    char *last_page = found->end - getpagesize();
    return madvise(last_page, 1, MADV_POPULATE_READ) == 0 || errno == EINVAL;
}

/* AddressSanitizer keeps objects apart by bytes that must not be read. */
static void keep_off_poison(char *address, struct object_bounds *bounds) {
    if (!__asan_address_is_poisoned)
        return;
    char *start = address, *end = address;
    while (start > bounds->start && !__asan_address_is_poisoned(start - 1))
        start--;
    while (end < bounds->end && !__asan_address_is_poisoned(end))
        end++;
    *bounds = (struct object_bounds){.start = start, .end = end};
}

bool find_enclosing_object(struct object_finder *finder, char *address, const struct memory *memory,
                           struct object_bounds *found) {
    if (memory->kind == MEMORY_HEAP) {
        *found = (struct object_bounds){.start = memory->block.start, .end = memory->end};
        return true;
    }
    int saved_errno = errno;
    bool is_known = memory->kind == MEMORY_STATIC
                        ? finder->find_static && finder->find_static(address, found)
                        : find_stack(finder, address, found) || find_mapped_object(finder, address, found);
    errno = saved_errno;
    if (is_known)
        keep_off_poison(address, found);
    return is_known;
}
