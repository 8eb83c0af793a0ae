/* Records that a splitter makes and a joiner takes, each with state of its own. */
#include <stddef.h>

struct piece {
    size_t size;
    char *packed, *plain;
};

struct splitter {
    int left;
    char ahead[16];
};

struct joiner {
    unsigned digest;
    char last[16];
};

struct piece *read_piece(struct splitter *splitter);
__attribute__((spar_stage)) void decode_piece(struct piece *piece);
void write_piece(struct joiner *joiner, struct piece *piece);
