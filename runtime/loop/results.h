/* The records in which iterations leave the last values of private variables, and the assertions that failed.  */
#ifndef SPAR_LOOP_RESULTS_H
#define SPAR_LOOP_RESULTS_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stddef.h>

/* COUNT zeroed records, for the caller to free, or null if memory is short.  */
char *allocate_records(const struct spar_loop *loop, size_t count);

/* Copies a result from RECORD to the context, if it was assigned there.  Returns whether it was.  */
bool keep_result(const struct spar_result *result, const char *record, void *context);

/* Does so for each result, from the last of COUNT records that has it.  */
void keep_last_results(const struct spar_loop *loop, const char *records, size_t count, void *context);

/* If one of a kernel's assertions has failed, fails as it would have on the host.  */
void report_failures(const struct spar_kernel *kernel, const uint32_t *failures);

#endif
