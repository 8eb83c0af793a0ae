/* A pointer into the middle of a row overlaps it, though the rows differ in length. */
/* { dg-spar-compare threads gpu } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };

struct node {
    int *values, *cursor, count;
};

static int *own[N], *packed[N], lengths[N];

static void print(int **rows) {
    unsigned long hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < lengths[i]; j++) hash = hash * 31 + rows[i][j];
    printf("%lu\n", hash);
}

#define DEFINE_FILL(name, pointer, length)                                                                             \
    __attribute__((noipa)) static void name(int **rows, const int *pointer) {                                          \
        _Pragma("spar gpu") for (int i = 0; i < N; i++) for (int j = 0; j < length; j++) rows[i][j] = pointer[1] + 1;  \
    }

DEFINE_FILL(fill_triangle, in_triangle, i + 2)
DEFINE_FILL(fill_blocks, in_block, lengths[i])
DEFINE_FILL(fill_packed, in_packed, lengths[i])
DEFINE_FILL(fill_triangle_apart, apart, i + 2)
DEFINE_FILL(fill_ragged_apart, apart, lengths[i])

__attribute__((noipa)) static void follow(struct node *nodes) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int next = *nodes[i].cursor + 1;
        for (int j = 0; j < nodes[i].count; j++) nodes[i].values[j] = next;
    }
}

int main(void) {
    int *rest = calloc(N * (N + 2), sizeof *rest);
    struct node *nodes = calloc(N, sizeof *nodes);
    for (int i = 0; i < N; i++) {
        lengths[i] = i + 2;
        own[i] = calloc(lengths[i], sizeof **own);
        packed[i] = rest;
        rest += lengths[i];
        nodes[i] = (struct node){own[i], &own[i ? i - 1 : 0][1], lengths[i]};
    }
    fill_triangle_apart(packed, rest);
    fill_triangle_apart(own, rest);
    fill_ragged_apart(packed, rest);
    fill_ragged_apart(own, rest);
    fill_triangle(packed, packed[N / 3]);
    fill_blocks(own, own[N / 3]);
    fill_packed(packed, packed[N / 2]);
    print(own);
    print(packed);
    follow(nodes);
    print(own);
    return 0;
}
/* { dg-output "^\[0-9\n\]*(\[^\n\]*runs on the host\[^\n\]*\n)*" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'in_triangle'\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'in_block'\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'in_packed'\n" } */
/* { dg-output "\[^\n\]*runs in order\[^\n\]*'nodes'\n$" } */
