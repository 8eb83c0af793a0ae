/* Items that walk up to one root keep their order. */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <unistd.h>

enum { NODES = 60, TREES = 4 };

struct node {
    struct node *parent;
    unsigned digest;
};

__attribute__((spar_stage)) static void add_upwards(struct node *node, unsigned value) {
    if (value % 7 == 0) usleep(1000);
    for (; node; node = node->parent) node->digest = node->digest * 31 + value;
}

int main(void) {
    static struct node nodes[NODES];
    for (int i = TREES; i < NODES; i++) nodes[i].parent = &nodes[i < 3 * TREES ? i - TREES : i % (3 * TREES)];
#pragma spar stream
    for (int i = 3 * TREES; i < NODES; i++) add_upwards(&nodes[i], i);
    for (int i = 0; i < 3 * TREES; i++) printf("%u\n", nodes[i].digest);
}
