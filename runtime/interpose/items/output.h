/* What an item prints before its turn, to a FILE that is not its own, goes to the output log.  These are for this
   thread's item. */
#ifndef SPAR_INTERPOSE_ITEMS_OUTPUT_H
#define SPAR_INTERPOSE_ITEMS_OUTPUT_H

#include "stream/output-log.h"

#include <stdio.h>

/* Wait until a FILE, or the file with a name, has all the output that this item and the earlier ones have deferred. */
void await_output_of(FILE *file, const char *reason);
void await_output_to(int folder, const char *path);

/* Comes before anything else that may print: waits until all that has been deferred is written. */
void await_all_output(void);

/* Comes before the C library prints to stderr by itself.  There need be no item. */
void before_message(void);

/* For the log of an inner stream, whose enclosing item has that call.  It never waits. */
bool defer_for_enclosing_item(struct call *call, const struct output *output);

/* irreversible.c: waits unless the descriptor is private to the item, or there is no item. */
void before_writing(int descriptor, const char *reason);

/* Ends a variadic function whose last parameter is `last`, with a call that takes the va_list `arguments`. */
#define RETURN_WITH_ARGUMENTS(last, call)                                                                              \
    va_list arguments;                                                                                                 \
    va_start(arguments, last);                                                                                         \
    int result = call;                                                                                                 \
    va_end(arguments);                                                                                                 \
    return result

#endif
