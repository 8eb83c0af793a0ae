/* Turns the unwinding in a C++ loop into plain control flow, so that clean-ups and handlers can be cut and copied like any
   other code.  A statement that throws leads to its clean-ups, tests choose the handler, and what no handler in the loop takes is
   raised again behind it.  Each of these needs normalize_function first. */
#ifndef SPAR_EMIT_EXCEPTIONS_H
#define SPAR_EMIT_EXCEPTIONS_H

#include "effects/throws.h"
#include "syntax/annotation.h"

struct stream_handlers {
    handler_place outside = NO_HANDLER; /* for what leaves the loop */
    bool is_in_loop = false;
};

stream_handlers flatten_exceptions_of_stream(const annotation *mark);

struct loop_exceptions {
    throw_kind kind = NEVER_THROWS; /* of what may leave the body */
    handler_place handler = NO_HANDLER;
    bool has_inner_handler = false;
    bool is_from_other_files = true; /* all of it, so that the link can tell whether there is any */
    bool is_brief = true;            /* an iteration has no loop, and calls only accessors */
    bool shows_progress =
        false; /* what runs after a throw in this function names the index, or a scalar that the loop steps */
    location_t location = UNKNOWN_LOCATION;
};

/* Adds those of the current function's loops of this kind, with their clean-ups. */
void find_blocks_of_loops(annotation_kind kind, bitmap found);

/* The statement that passes on an exception which has left the stream; or null. */
gresx *find_resumption_of_stream(const annotation *mark);

/* With its clean-ups and handlers. */
void find_body_of_loop(const annotation *mark, vec<basic_block> *blocks);

loop_exceptions find_exceptions_of_loop(const annotation *mark);

enum after_throw {
    ENDS_PROCESS,
    RUNS_OTHERS, /* the exception with the least `order` is raised after the loop */
    SKIPS_LATER  /* the same, but iterations of a greater order that have not begun do nothing */
};

void flatten_exceptions_of_loop(const annotation *mark, after_throw what, tree order);

/* Whether the block only leads an iteration that has thrown, or is skipped, to its end. */
bool ends_iteration_early(basic_block block);

#endif
