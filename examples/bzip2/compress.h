/* Compression: each block of the input becomes one complete bzip2 stream. */
#ifndef COMPRESS_H
#define COMPRESS_H

#include "files.h"

struct block {
    unsigned size;
    char *bytes __attribute__((spar_len("size")));
};

/* Returns the next level * 100,000 bytes, or null at the end of the input. */
struct block *read_block(struct file *in, int level);

__attribute__((spar_stage)) void compress_block(struct block *block, int level);

/* Frees the block. */
void write_block(struct file *out, struct block *block);

/* A .bz2 file holds at least one stream, even when there is nothing to compress. */
void write_empty_stream(struct file *out, int level);

#endif
