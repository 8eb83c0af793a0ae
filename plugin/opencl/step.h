/* A step is one iteration as an OpenCL function.  Its parameters are the counters, the outermost first; the arguments
   that are passed, where a pointer is its place and then its value on the host; and `extra_arguments`.  */
#ifndef SPAR_OPENCL_STEP_H
#define SPAR_OPENCL_STEP_H

#include "opencl/writer.h"

struct step_argument {
    const char *name, *type; /* null if it is not passed */
    bool is_pointer, is_read, is_written;
    bool is_chosen; /* one pointer of the step's leads either here or into another argument */
    bool is_joined; /* one pointer into it gets its value along several paths */
};

struct step_storage {
    int argument, original;
    spar_storage_kind kind;
    HOST_WIDE_INT size;                 /* -1 unless it is a constant */
    const char *scalar;                 /* null if the slices start with any contents */
    const char *identity, *combination; /* the second is null if the host merges them all */
    int scalar_size;
};

/* It lasts to the end of the file, and names no tree.  */
struct written_step {
    const char *name, *text;
    const char *line; /* a directive */
    unsigned dimensions, members;
    bool has_tiles, is_short, is_straight, uses_room, uses_floats;
    const char *local_objects, *extra_arguments;
    auto_vec<step_argument> arguments;
    auto_vec<step_storage> storage;
};

namespace opencl {

/* In place of a number of members: each run chooses, and builds the kernel with SPAR_SIZE.  */
const unsigned CHOSEN_MEMBERS = UINT_MAX;

struct step_parts {
    text macros, counters, body;
    text locals; /* in local memory, which only the kernel can declare */
    text extra_parameters, extra_arguments;

    /* The kernel has a variable of that name.  */
    void add_parameter(const char *type, const char *name);
    void add_local(const char *type, const char *name, const char *length);
};

/* step.cc: what must come before a function that the writer has written.  */
void print_requirements(const writer &w, text &out);

/* Completes a step whose body has been written.  Null if the writer has failed.  */
written_step *finish_step(writer &w, written_step *step, step_parts &parts);

/* file.cc */
extern const char prelude[];
void add_to_file(const char *text);

} // namespace opencl

#endif
