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
    location_t location = UNKNOWN_LOCATION;
};

loop_exceptions find_exceptions_of_loop(const annotation *mark);

/* If what leaves an iteration `is_fatal`, it ends the process.  Otherwise the other iterations go on, and the exception with the
   least `order` is raised after the loop. */
void flatten_exceptions_of_loop(const annotation *mark, bool is_fatal, tree order);

#endif
