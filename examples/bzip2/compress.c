#include "compress.h"

#include <bzlib.h>
#include <err.h>
#include <stdlib.h>

enum { BYTES_PER_LEVEL = 100000, QUIET = 0, DEFAULT_WORK_FACTOR = 0 };

static struct block *new_block(unsigned capacity) {
    struct block *block = allocate(sizeof *block);
    *block = (struct block){.bytes = allocate(capacity)};
    return block;
}

static void free_block(struct block *block) {
    free(block->bytes);
    free(block);
}

struct block *read_block(struct file *in, int level) {
    unsigned capacity = level * BYTES_PER_LEVEL;
    struct block *block = new_block(capacity);
    block->size = read_bytes(in, block->bytes, capacity);
    if (block->size > 0) return block;
    free_block(block);
    return NULL;
}

void compress_block(struct block *block, int level) {
    unsigned size = block->size + block->size / 100 + 601; /* libbz2's bound on growth */
    char *packed = allocate(size);
    int status = BZ2_bzBuffToBuffCompress(packed, &size, block->bytes, block->size, level, QUIET, DEFAULT_WORK_FACTOR);
    if (status == BZ_MEM_ERROR) errx(EXIT_FAILURE, "out of memory");
    if (status != BZ_OK) errx(EXIT_FAILURE, "libbz2 failed to compress a block (error %d)", status);
    free(block->bytes);
    *block = (struct block){size, packed};
}

void write_block(struct file *out, struct block *block) {
    write_bytes(out, block->bytes, block->size);
    free_block(block);
}

void write_empty_stream(struct file *out, int level) {
    struct block *block = new_block(1);
    compress_block(block, level);
    write_block(out, block);
}
