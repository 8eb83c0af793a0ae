/* The list comes from /proc/self/maps, which is slow to read.  So interpose/mappings.c counts the calls that may change it,
   and a program that maps nothing never reads it.  */
#include "memory/mappings.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "core/interposers.h"
#include "core/lists.h"
#include "memory/driver-state.h"

typedef LIST_OF(struct mapping) mapping_list;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list, and is held to write the other two */
static mapping_list mappings;                            /* in order */
static atomic_bool has_mappings;
static _Atomic uint64_t changes_seen;

static bool is_same_file(const struct mapping *a, const struct mapping *b) {
    return a->inode == b->inode && a->device == b->device;
}

bool mappings_alias(const struct mapping *a, const struct mapping *b) {
    return is_same_file(a, b) && a->range.begin - a->offset != b->range.begin - b->offset &&
           a->offset < b->offset + bytes_in(b->range) && b->offset < a->offset + bytes_in(a->range);
}

static bool parse_mapping(const char *line, struct mapping *found, bool *is_code) {
    char access[5];
    unsigned major, minor;
    *found = (struct mapping){0};
    if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR " %4s %" SCNx64 " %x:%x %" SCNu64, &found->range.begin, &found->range.end,
               access, &found->offset, &major, &minor, &found->inode) != 7)
        return false;
    found->device = makedev(major, minor);
    *is_code = access[2] == 'x';
    found->is_shared = access[3] == 's';
    return found->is_shared || found->inode != 0;
}

/* The variables of the program and its libraries lie in private mappings of their files.  */
static void remove_loaded_files(const mapping_list *code) {
    size_t kept = 0;
    LIST_EACH (mapping, &mappings) {
        bool is_loaded = false;
        LIST_EACH (text, code)
            is_loaded |= !mapping->is_shared && is_same_file(mapping, text);
        if (!is_loaded)
            mappings.items[kept++] = *mapping;
    }
    mappings.count = kept;
}

static void find_aliases(void) {
    LIST_EACH (writer, &mappings) {
        if (!writer->is_shared)
            continue;
        LIST_EACH (other, &mappings)
            if (mappings_alias(writer, other))
                writer->has_alias = other->has_alias = true;
    }
}

static bool read_mappings(void) {
    FILE *file = fopen("/proc/self/maps", "re");
    if (!file)
        return false;
    mapping_list code = {0};
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        struct mapping found;
        bool is_code;
        if (!parse_mapping(line, &found, &is_code))
            continue;
        LIST_APPEND(&mappings, found);
        if (is_code)
            LIST_APPEND(&code, found);
    }
    bool is_whole = feof(file);
    fclose(file);
    free(line);
    remove_loaded_files(&code);
    free(code.items);
    find_aliases();
    return is_whole;
}

static bool are_changes_counted;

static void examine_interposers(void) {
    are_changes_counted = can_shield_program();
}

/* With no count, the list is read for each first kernel: a thread's own mmap, and any synchronisation with another thread,
   brings its data back.  */
bool mappings_update(bool is_first) {
    static pthread_once_t examined = PTHREAD_ONCE_INIT;
    pthread_once(&examined, examine_interposers);
    uint64_t changes = interposers.mapping_changes;
    if (are_changes_counted ? changes == changes_seen : !is_first)
        return has_mappings;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    mappings.count = 0;
    bool is_known = read_mappings();
    if (!is_known) { /* any memory may be shared */
        mappings.count = 0;
        LIST_APPEND(&mappings, (struct mapping){.range = {1, UINTPTR_MAX}, .is_shared = true, .has_alias = true});
    }
    has_mappings = mappings.count > 0;
    if (is_known)
        changes_seen = changes;
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return has_mappings;
}

bool mappings_next(struct byte_range *rest, struct mapping *found) {
    if (!has_mappings || !bytes_in(*rest))
        return false;
    pthread_mutex_lock(&lock);
    size_t low = 0, high = mappings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mappings.items[middle].range.end > rest->begin)
            high = middle;
        else
            low = middle + 1;
    }
    bool overlaps = low < mappings.count && bytes_overlap(mappings.items[low].range, *rest);
    if (overlaps)
        *found = mappings.items[low];
    pthread_mutex_unlock(&lock);
    if (!overlaps)
        return false;
    struct byte_range part = bytes_common(found->range, *rest);
    found->offset += part.begin - found->range.begin;
    found->range = part;
    rest->begin = part.end;
    return true;
}
