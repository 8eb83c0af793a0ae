/* Each of two static stages walks memory of its own kind, and an item claims what its own stage reaches. */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <unistd.h>

enum { ITEMS = 60 };

struct table {
    struct table *halves[2];
    unsigned count;
};

struct node {
    struct node *next, *previous;
    unsigned value;
};

__attribute__((spar_stage)) static unsigned count(struct table *table, unsigned x, int steps) {
    for (int k = 0; k < steps; k++, table = table->halves[x & 1]) x = x * 5 + table->count++;
    return x;
}

__attribute__((spar_stage)) static unsigned wander(int steps, unsigned x, struct node *node) {
    for (int k = 0; k < steps; k++) {
        x = x * 5 + node->value++;
        usleep(x % 100);
        node = x & 2 ? node->next : node->previous;
    }
    return x;
}

int main(void) {

    static struct table tables[ITEMS];
    static struct node nodes[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        tables[i] = (struct table){{&tables[i / 2], &tables[i / 3]}, i};
        nodes[i] = (struct node){&nodes[(i + 1) % ITEMS], &nodes[(i + ITEMS - 1) % ITEMS], i};
    }
    struct table *table = &tables[ITEMS - 1];
#pragma spar stream
    for (int i = 0; i < ITEMS; i++, table = table->halves[0]) printf("%u\n", count(table, i, 3));
    struct node *node = nodes;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++, node = node->next) printf("%u\n", wander(3, i, node));
}
