/* What a speculative item prints to a FILE that is not its own is kept in the journal, and written once the item is
   certain.  Waiting instead would run a source that logs each item in order.  These are for this thread's item. */
#ifndef SPAR_INTERPOSE_ITEMS_OUTPUT_H
#define SPAR_INTERPOSE_ITEMS_OUTPUT_H

#include <stdio.h>

/* Wait until a FILE, or the file with a name, has all the output that this item and the earlier ones have deferred. */
void await_output_of(FILE *file, const char *reason);
void await_output_to(int folder, const char *path);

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
