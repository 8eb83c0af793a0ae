#include "memory/mapped-data.h"

#include <sys/stat.h>

#include "memory/driver-state.h"
#include "memory/mappings.h"

void publish_mapped_data(struct copy_table *table, const struct memory_use *uses, size_t count) {
    for (const struct memory_use *use = uses; use < uses + count; use++) {
        EACH_MAPPING (mapping, use_reach(use)) {
            struct byte_range written = bytes_common(mapping.range, use->written);
            if (mapping.has_alias)
                host_takes(table, mapping.range, SPAR_HOST_WRITES);
            else if (mapping.is_shared && bytes_in(written))
                host_takes(table, written, SPAR_HOST_READS);
        }
    }
}

static bool find_mapped_copy(const struct copy_table *table, struct byte_range *rest, struct mapping *found) {
    while (mappings_next(rest, found)) {
        size_t index = table_first_after(table, found->range.begin);
        if (index < table->regions.count && bytes_overlap(table->regions.items[index].range, found->range))
            return true;
    }
    return false;
}

/* Input from a pipe, a socket or a terminal may be another process's word that it has changed any of them.  On a layered
   file system, fstat may give another device than /proc does, and other high bits of the inode.  */
static bool may_outdate(FILE *stream, bool is_input, const struct mapping *mapping) {
    struct stat file;
    if (fstat(fileno(stream), &file) != 0)
        return true;
    return is_input ? !S_ISREG(file.st_mode) : (uint32_t)file.st_ino == (uint32_t)mapping->inode;
}

void forget_mapped_data(struct copy_table *table, FILE *stream, bool is_input) {
    struct mapping mapping;
    for (struct byte_range rest = ALL_MEMORY; find_mapped_copy(table, &rest, &mapping);) {
        if (!may_outdate(stream, is_input, &mapping))
            continue;
        struct thread_state state;
        enter_driver(&state);
        host_takes(table, mapping.range, SPAR_HOST_WRITES);
        leave_driver(&state);
    }
}

bool ranges_alias(struct byte_range written, struct byte_range reached) {
    EACH_MAPPING (target, written) {
        if (!target.has_alias || !target.is_shared)
            continue;
        EACH_MAPPING (other, reached) {
            if (mappings_alias(&target, &other))
                return true;
        }
    }
    return false;
}
