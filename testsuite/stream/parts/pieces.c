#include "pieces.h"
#include "observe.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct piece *read_piece(struct splitter *splitter) {
    if (!splitter->left) return NULL;
    struct piece *piece = malloc(sizeof *piece);
    *piece = (struct piece){.size = sizeof splitter->ahead, .packed = malloc(sizeof splitter->ahead)};
    memcpy(piece->packed, splitter->ahead, piece->size);
    snprintf(splitter->ahead, sizeof splitter->ahead, "%d", splitter->left--);
    return piece;
}

void decode_piece(struct piece *piece) {
    observe_meet(0, 2);
    piece->plain = strdup(piece->packed);
}

void write_piece(struct joiner *joiner, struct piece *piece) {
    joiner->digest = joiner->digest * 31 + atoi(piece->plain) + joiner->last[0];
    memcpy(joiner->last, piece->packed, piece->size);
    free(piece->packed);
    free(piece->plain);
    free(piece);
}
