/* The records in which iterations leave the last values of private variables.  */
#ifndef SPAR_LOOP_RESULTS_H
#define SPAR_LOOP_RESULTS_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stddef.h>

/* COUNT zeroed records, for the caller to free, or null if memory is short.  */
char *allocate_records(const struct spar_loop *loop, size_t count);

/* Copies a result from RECORD to the context, if it was assigned there.  Returns whether it was.  */
bool keep_result(const struct spar_result *result, const char *record, void *context);

#endif
