#include "../pipeline/pipeline.h"
#include "bzip2/compress.h"
#include "bzip2/decompress.h"
#include "bzip2/streams.h"

static struct file input, output;
static int block_level;
static long blocks;
static struct splitter *splitter;
static struct joiner *joiner;

static void *read_plain(void) { return read_block(&input, block_level); }
static void pack(void *block) { compress_block(block, block_level); }
static void write_packed(void *block) { write_block(&output, block), blocks++; }

void compress(struct file in, struct file out, int level) {
    input = in, output = out, block_level = level;
    run_pipeline(read_plain, pack, write_packed);
    if (blocks == 0) write_empty_stream(&out, level);
}

static void *read_packed(void) { return read_piece(splitter); }
static void unpack(void *piece) { decode_piece(piece); }
static void write_plain(void *piece) { write_piece(joiner, piece); }

void decompress(struct file in, struct file out) {
    splitter = start_splitting(in);
    joiner = start_joining(out, in.name);
    run_pipeline(read_packed, unpack, write_plain);
    finish_splitting(splitter);
    finish_joining(joiner);
}
