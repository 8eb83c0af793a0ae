/* Decompression.  A .bz2 file is a series of streams with no index, so the splitter can only guess where each starts,
   and decode_piece succeeds only on a piece that is exactly one stream of modest size.  The joiner knows where streams
   really start, and decodes every other piece itself.  A wrong guess therefore costs time, never correctness. */
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include "files.h"

struct piece {
    size_t packed_size, plain_size;
    char *packed __attribute__((spar_len("packed_size")));
    char *plain __attribute__((spar_len("plain_size"))); /* null unless decode_piece succeeded */
};

struct splitter;
struct joiner;

struct splitter *start_splitting(struct file in);
/* Returns null at the end of the input. */
struct piece *read_piece(struct splitter *splitter);
void finish_splitting(struct splitter *splitter);

__attribute__((spar_stage)) void decode_piece(struct piece *piece);

struct joiner *start_joining(struct file out, const char *input_name);
/* Frees the piece.  Ends the program with a message if the data is corrupt. */
void write_piece(struct joiner *joiner, struct piece *piece);
/* Ends the program with a message if the input stopped inside a stream. */
void finish_joining(struct joiner *joiner);

#endif
