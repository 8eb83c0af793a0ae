/* A loop with a reduction runs in blocks, each with its own copies, and those are merged in order.  */
#ifndef SPAR_LOOP_BLOCKS_H
#define SPAR_LOOP_BLOCKS_H

#include <spar/abi.h>
#include <stdbool.h>

/* A row is one value of the outermost counter.  The rows are cut into bands, and each band into pieces; a band of
   several pieces has one row.  So a rank's share, which is of whole rows, can be of whole blocks too.  */
struct blocks {
    uint64_t rows, row_length, bands, pieces;
    uint64_t first, end; /* the numbers of those that are to run */
};

/* Whether the result depends on where the loop is cut, as that of a floating-point sum does.  */
bool has_inexact_reductions(const struct spar_loop *loop);

/* All the blocks of such a loop.  They follow from its counts, its source and the size of its copies, and nothing else.  */
struct blocks fixed_blocks(const struct spar_loop *loop, const void *context);

/* Those of any other loop with a reduction.  */
struct blocks blocks_for_workers(const struct spar_loop *loop, const void *context, unsigned workers);

/* How many blocks should have their copies at one time.  */
uint64_t blocks_at_once(const struct spar_loop *loop, const void *context, unsigned workers);

uint64_t first_row_of_band(const struct blocks *blocks, uint64_t band);
uint64_t first_iteration_of_block(const struct blocks *blocks, uint64_t block);

#endif
