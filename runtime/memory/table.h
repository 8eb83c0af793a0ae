/* A table of host ranges and their copies on a device.  Ranges that overlap share one region, at the host's distances,
   so a kernel sees the same aliasing as the sequential loop.

   Each thread has a table of its own.  It needs no lock, since a thread empties its table before it synchronises.  */
#ifndef SPAR_MEMORY_TABLE_H
#define SPAR_MEMORY_TABLE_H

#include "memory/memos.h"
#include "memory/states.h"
#include "memory/transfer.h"

struct region {
    struct byte_range range;
    uintptr_t origin; /* the host address that the buffer's first byte stands for, modulo 2^64 */
    struct device_buffer *buffer;
    bool fills_buffer; /* it may grow as far as the buffer reaches */
    state_map states;

    /* The host's latest miss, the table's kernels until then, and how many in a row have been close to the one before.  */
    struct byte_range last_miss;
    uint64_t kernels;
    size_t near_misses;
};

struct copy_table {
    struct command_queue commands;
    LIST_OF(struct region) regions; /* in order, and apart */
    segment_list segments;          /* scratch space */
    struct memos memos;
    size_t host_accesses, host_misses; /* since the last kernel */
    uint64_t kernels;                  /* that have run */
    const char *place;                 /* in the source, of what the thread is doing; only if the process is observed */
};

/* Null until the thread has used a device.  */
extern _Thread_local struct copy_table *own_table;

/* Whether the thread has data or work on the device.  */
static inline bool table_is_in_use(const struct copy_table *table) {
    return table && (table->regions.count > 0 || command_queue_is_busy(&table->commands));
}

/* Makes own_table, if need be.  */
struct copy_table *table_open(const struct spar_device_ops *device, struct spar_fault *fault);

/* The index of the first region that ends after ADDRESS.  */
size_t table_first_after(const struct copy_table *table, uintptr_t address);

/* The region that holds a range which has been placed.  Any change to the table may move it.  */
static inline struct region *table_region(const struct copy_table *table, struct byte_range range) {
    return &table->regions.items[table_first_after(table, range.begin)];
}

/* Makes one region hold RANGE, which is not empty.  Regions that it overlaps merge, with their data.  ARRAY is the
   address that is best aligned on the device.  */
bool table_place(struct copy_table *table, struct byte_range range, uintptr_t array, struct spar_fault *fault);

/* The same for ranges in order, whose regions then share one buffer.  */
bool table_place_together(struct copy_table *table, const struct byte_range *ranges, size_t count,
                          struct spar_fault *fault);

/* The host's bytes of RANGE are about to move to TO, which is apart from it and a whole number of pages away, and their
   copies follow.  They stay put if a region is in the way, or reaches out of RANGE.  The command queue must be idle.
    */
void table_relocate(struct copy_table *table, struct byte_range range, uintptr_t to);

/* Forgets the regions that overlap RANGE and hold nothing.  */
void table_prune(struct copy_table *table, struct byte_range range);

#endif
