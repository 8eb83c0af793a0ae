/* What only the pool runs: pointers and subscripts that have no stated length.  */
/* { dg-spar-compare threads } */
/* { dg-output {^[0-9 ]+\nspar: [^\n]*in order, because[^\n]*'nodes'\n} } */
/* { dg-output {spar: [^\n]*in order, because[^\n]*'nodes'\n} } */
/* { dg-output {spar: [^\n]*in order, because[^\n]*'(old|new)'\n} } */
/* { dg-output {spar: [^\n]*in order[^\n]*'(from|to)'[^\n]*\n$} } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18, SIDE = 520 };

static struct node {
    const struct node *parent;
    unsigned weight, inherited, depth;
} nodes[N];

static void walk_up(void) {
#pragma spar gpu
    for (int i = 1; i < N; i++) nodes[i].inherited = nodes[i].parent->weight;
#pragma spar gpu
    for (int i = 1; i < N; i++) nodes[i].depth = nodes[i].parent->depth + 1;
#pragma spar gpu
    for (int i = 1; i < N; i++) nodes[i].weight += nodes[i].parent->parent->weight;
}

static void shift_planes(int n, unsigned ***old, unsigned ***new) {
#pragma spar gpu
    for (int z = 1; z < n; z++) new[z][0][0] = old[z - 1][0][0] + 1;
}

static void gather(int n, const unsigned *from, unsigned *to, const int *index) {
#pragma spar gpu
    for (int i = 0; i < n; i++) to[i] = from[index[i]] + 1;
}

static void relax(int n, int k, unsigned *d) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) d[i * n + j] += d[i * n + k] ^ d[k * n + j];
}

/* No iteration loads the stride, so the check must not fault on it.  */
static void mark_none(int n, unsigned *p, const unsigned *keys, const int *stride) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (keys[i] == 1u << 31) p[i + *stride] = 1;
}

int main(void) {
    unsigned *v = calloc(2 * N, sizeof *v), hash = 0;
    static int index[N];
    for (int i = 0; i < N; i++) {
        nodes[i] = (struct node){.parent = &nodes[i ? i - 1 : 0], .weight = i};
        index[i] = N + i - 1;
    }
    mark_none(N, v, v + N, (const int *)64);
    walk_up();
    static unsigned *lines[N], **planes[N];
    for (int i = 0; i < N; i++) lines[i] = &v[i], planes[i] = &lines[i];
    shift_planes(N, planes, planes);
    for (int round = 0; round < 2; round++) gather(N, v, v + N, index);
    for (int k = 0; k < SIDE; k += SIDE / 4) relax(SIDE, k, v);
    relax(SIDE, SIDE - 1, v);
    for (int i = 0; i < 2 * N; i++) hash = hash * 31 + v[i];
    printf("%u %u %u %u\n", hash, nodes[N - 1].weight, nodes[N - 1].inherited, nodes[N - 1].depth);
    free(v);
}
