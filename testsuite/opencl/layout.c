/* Structures have the host's layout: padding, packing, bit-fields, unions, copies and arguments by value.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 90 };

struct __attribute__((packed)) wire {
    char tag;
    double value;
    int32_t id;
    int low : 3;
    uint64_t wide : 62;
};

struct cell {
    bool alive;
    long long mass;
    unsigned hot : 1, level : 5;
    int charge : 11;
    short history[5];
};

static uint32_t bits(float f) {
    union {
        float f;
        uint32_t u;
    } pun = {f};
    return pun.u;
}

static struct cell aged(struct cell old, int by) {
    old.history[by % 5] += by;
    old.charge -= by * 9;
    old.level += 13;
    old.alive = old.hot == 1 && old.level == 15 ? true : !old.alive;
    old.hot = !old.hot;
    return old;
}

int main(void) {
    static struct wire wires[N];
    static struct cell before[N], after[N];
    for (int i = 0; i < N; i++) {
        wires[i] = (struct wire){(char)(i * 5), i / 7.0, -i, i % 4 - 2, 0x2123456789abcdefu + i};
        before[i] = (struct cell){i % 3, 1LL << 40 | i, i & 1, i % 32, i - 40, {1, 2, 3, 4, 5}};
    }
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        after[i] = i % 10 ? aged(before[i], i) : (struct cell){0};
        after[i].mass += wires[i].tag + wires[i].low;
        wires[i].value *= 3;
        wires[i].id ^= bits(i / 3.0f);
        wires[i].wide = wires[i].wide * 3 >> 1;
        wires[i].low = -wires[i].low;
    }
    for (int i = 0; i < N; i++) {
        struct cell *c = &after[i];
        printf("%d %lld %d %d %d %d ", c->alive, c->mass, c->hot, c->level, c->charge, c->history[i % 5]);
        printf("%d %a %d %d %llx\n", wires[i].tag, wires[i].value, wires[i].id, wires[i].low,
               (unsigned long long)wires[i].wide);
    }
}
