/* How the items use a buffer, as far as a copy is concerned. */
#ifndef SPAR_STREAM_SHAPE_REFILLS_H
#define SPAR_STREAM_SHAPE_REFILLS_H

#include "stream/shape/shape.h"

struct buffer_use {
    bool is_used_later = false, is_written_later = false, is_written_by_source = false;
    bool holds_line = true;    /* the source only reads a line into it, and nothing looks past that */
    byte_range bytes = {0, 0}; /* that later parts use */

    buffer_use(stream_plan *plan, const object *whole);
};

struct reuse;

/* What longer items have left shows in `sprintf(out, ...); fwrite(out, sizeof out, ...)`, in `fread(in, ...); puts(in)`,
   and in `fill(table, n); table[x % 8]`. */
bool reads_past_fill(stream_plan *plan, const reuse &uses);

bool can_copy_object(tree type); /* by its constructor */

/* A copy has only the room that it needs. */
bool asks_for_capacity(const use &made);

bool takes_struct(tree function); /* by a pointer */

/* The variable of a C++ class that is this memory, or whose containers own it; or null. */
tree object_that_owns(object *whole);

/* Whether the source has it from a function in another file: as a result, or through a record that the function may write. */
bool may_be_readers(stream_plan *plan, object *whole);

#endif
