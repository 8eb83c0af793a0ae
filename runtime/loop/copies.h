/* The variables of `private` and `reduce` clauses: contexts that have copies of their own.  */
#ifndef SPAR_LOOP_COPIES_H
#define SPAR_LOOP_COPIES_H

#include <spar/abi.h>
#include <stdbool.h>

bool has_reductions(const struct spar_loop *loop);

/* Where a variable lies, as CONTEXT sees it.  */
void *copy_address(const struct spar_copy *copy, void *context);
size_t copy_size(const struct spar_copy *copy, const void *context);

/* Ends the program if a clause's count is negative.  */
void check_copy_sizes(const struct spar_loop *loop, const void *context);

struct contexts {
    char *memory; /* for the caller to free */
    size_t stride;
};

/* The bytes of one context with its copies.  */
size_t context_bytes(const struct spar_loop *loop, const void *original);

/* Ends the program if memory is short.  */
struct contexts allocate_contexts(const struct spar_loop *loop, const void *original, size_t count);

/* Makes the NUMBER'th a context like ORIGINAL whose copies have no value yet, and returns it.  */
void *branch_context(const struct spar_loop *loop, const void *original, struct contexts contexts, size_t number);

void start_copies(const struct spar_loop *loop, void *original, void *context);
void merge_copies(const struct spar_loop *loop, void *original, void *context);

#endif
