/* Gives a kernel's pointers their places on the device.  */
#ifndef SPAR_LOOP_BINDINGS_H
#define SPAR_LOOP_BINDINGS_H

#include "loop/device.h"

/* One argument of one of a run's loops.  */
struct binding {
    struct launch *launch;
    const struct spar_argument *described;
    struct launch_argument *argument;
    bool is_repeat;            /* an earlier binding stands for it */
    struct memory_use use;     /* less what earlier loops fill */
    struct byte_range reach;   /* with that of its repeats */
    struct byte_range written; /* likewise */
    struct device_buffer *buffer;
    int64_t offset;
};

struct bindings {
    struct copy_table *table;
    struct binding *items;
    size_t count;
    struct memory_use *uses; /* of the bindings in turn, then of rows */
    size_t use_count;
    bool rows_overlap; /* with other arguments, of which one is written */
};

size_t count_bindings(const struct kernel_run *run);

/* BINDINGS has room for its items, and for as many uses.  */
void list_bindings(const struct kernel_run *run, struct bindings *bindings);

/* Whether memory that is written can be reached through more than one parameter.  */
bool bindings_overlap(const struct bindings *bindings);

/* Makes room in the table for each range.  */
bool place_bindings(struct bindings *bindings, struct spar_fault *fault);

/* Once nothing more will be placed: finds the buffers of those that have none.  */
void locate_bindings(struct bindings *bindings);

/* After that, and before storage is taken.  */
bool bindings_have_offsets(const struct bindings *bindings);

#endif
