#include "compress.h"
#include "decompress.h"
#include "streams.h"

void compress(struct file in, struct file out, int level) {
    long blocks = 0;
#pragma spar stream
    for (struct block *block; (block = read_block(&in, level)) != NULL;) {
        compress_block(block, level);
        write_block(&out, block);
        blocks++;
    }
    if (blocks == 0) write_empty_stream(&out, level);
}

void decompress(struct file in, struct file out) {
    struct splitter *splitter = start_splitting(in);
    struct joiner *joiner = start_joining(out, in.name);
#pragma spar stream
    for (struct piece *piece; (piece = read_piece(splitter)) != NULL;) {
        decode_piece(piece);
        write_piece(joiner, piece);
    }
    finish_splitting(splitter);
    finish_joining(joiner);
}
