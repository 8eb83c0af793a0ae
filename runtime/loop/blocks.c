#include "loop/blocks.h"

#include "core/sizes.h"
#include "loop/copies.h"

enum {
    /* Most numbers of cores divide these.  */
    FEWEST_BLOCKS = 12,
    USUAL_BLOCKS = 96,
    MOST_BLOCKS = 768,
    LONG_BLOCK = 8192, /* so many iterations outweigh a block's own cost */
    SHORT_BLOCK = 512, /* and so many brief ones do not */
    BLOCKS_PER_WORKER = 8,
    SPARE_COPY_BYTES = 1 << 20,
    COPY_BYTES_PER_ITERATION = 4, /* starting and merging more would show in a cheap loop */
    LARGEST_USUAL_COPY = 4 << 20  /* past this, the merges leave little for further workers to gain */
};

bool has_inexact_reductions(const struct spar_loop *loop) {
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].is_inexact)
            return true;
    return false;
}

static struct blocks cut(const uint64_t *count, uint64_t wanted) {
    struct blocks blocks = {.rows = count[0], .row_length = count[1] * count[2], .bands = smaller(count[0], wanted)};
    blocks.pieces = smaller(blocks.row_length, (wanted + blocks.bands - 1) / blocks.bands);
    blocks.end = blocks.bands * blocks.pieces;
    return blocks;
}

static size_t reduced_bytes(const struct spar_loop *loop, const void *context) {
    size_t bytes = 0;
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].merge)
            bytes += copy_size(&loop->copies[i], context);
    return bytes;
}

struct blocks fixed_blocks(const struct spar_loop *loop, const void *context) {
    const uint64_t *count = context;
    uint64_t iterations = count[0] * count[1] * count[2], wanted = USUAL_BLOCKS;
    while (wanted < MOST_BLOCKS && iterations / (2 * wanted) >= LONG_BLOCK)
        wanted *= 2;
    while (loop->has_brief_iterations && wanted > 1 && iterations / wanted < SHORT_BLOCK)
        wanted /= 2;
    size_t bytes = reduced_bytes(loop, context);
    uint64_t fewest = bytes > LARGEST_USUAL_COPY ? FEWEST_BLOCKS : 2 * FEWEST_BLOCKS;
    while (wanted > fewest && wanted * bytes > SPARE_COPY_BYTES &&
           wanted * bytes / COPY_BYTES_PER_ITERATION > iterations)
        wanted /= 2;
    return cut(count, wanted);
}

uint64_t blocks_at_once(const struct spar_loop *loop, const void *context, unsigned workers) {
    return (uint64_t)workers * (SPARE_COPY_BYTES / (context_bytes(loop, context) * workers) + 1);
}

struct blocks blocks_for_workers(const struct spar_loop *loop, const void *context, unsigned workers) {
    const uint64_t *count = context;
    const uint64_t as_one_level[SPAR_LOOP_DIMENSIONS] = {count[0] * count[1] * count[2], 1, 1};
    uint64_t most = workers == 1 ? 1 : (uint64_t)workers * BLOCKS_PER_WORKER;
    return cut(as_one_level, smaller(most, blocks_at_once(loop, context, workers)));
}

/* TOTAL * PART / PARTS, without overflow.  */
static uint64_t fraction(uint64_t total, uint64_t part, uint64_t parts) {
    return total / parts * part + total % parts * part / parts;
}

uint64_t first_row_of_band(const struct blocks *blocks, uint64_t band) {
    return fraction(blocks->rows, band, blocks->bands);
}

uint64_t first_iteration_of_block(const struct blocks *blocks, uint64_t block) {
    if (blocks->pieces == 1)
        return first_row_of_band(blocks, block) * blocks->row_length;
    return block / blocks->pieces * blocks->row_length +
           fraction(blocks->row_length, block % blocks->pieces, blocks->pieces);
}
