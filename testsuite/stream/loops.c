/* Every form of loop, with no item, one item and many. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>

struct node {
    int value;
    struct node *next;
};

__attribute__((spar_stage)) static int overlapping(int x) {
    observe_meet(0, 3);
    return -x;
}

static void with_for(int count) {
    int i, j;
#pragma spar stream
    for (i = 0, j = 100; i < count; i++, j -= 2) printf("%d %d\n", scramble(i), j);
    printf("for: %d %d\n", i, j);
}

static void with_while(int count) {
#pragma spar stream
    while (count-- > 0) printf("%d %d\n", count, scramble(count));
    printf("while: %d\n", count);
}

static void with_do(int count) {
    int i = 0;
#pragma spar stream
    do {
        int value = scramble(i);
        if (value % 2) continue;
        printf("%d\n", value);
    } while (++i < count);
    printf("do: %d\n", i);
}

static void without_test(int count) {
    int i = 0;
#pragma spar stream
    for (;;) {
        if (i == count) break;
        printf("%d\n", scramble(i++));
    }
    printf("endless: %d\n", i);
}

static void over_list(const struct node *node) {
#pragma spar stream
    for (; node && node->value >= 0; node = node->next) printf("%d %d\n", node->value, scramble(node->value));
    printf("list: %d\n", node ? node->value : 0);
}

/* In the test, a stage is called like any other function. */
static void with_stage_in_test(int count) {
#pragma spar stream
    for (int i = 0; scramble(i) != count * 37 % 1000; i++) printf("%d\n", scramble(i + 1));
}

static int once(int x) {
    int result = 0;
#pragma spar stream
    do result = scramble(x);
    while (0);
#pragma spar stream
    while (x > 0) {
        result += scramble(x + 1);
        break;
    }
#pragma spar stream
    for (;;) return result + scramble(x + 2);
}

static void without_sink(int count) {
    static int table[60];
#pragma spar stream
    for (int i = 0; i < count; i++) scramble(i);
#pragma spar stream
    for (int i = 0; i < count; i++) table[i] = scramble(i);
    for (int i = 0; i < 60; i++) printf("%d ", table[i]);
}

/* GCC must still see that `i` is never negative, or it warns of truncation. */
static void without_warning(int count) {
#pragma spar stream
    for (int i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "frame%04d", i);
        printf("%s %d\n", name, scramble(i));
    }
}

int main(void) {
    struct node nodes[60];
    for (int i = 0; i < 60; i++) nodes[i] = (struct node){i == 50 ? -1 : i, i < 59 ? &nodes[i + 1] : NULL};
    for (int count = 0; count < 60; count = count * 6 + 1) {
        with_for(count);
        with_while(count);
        with_do(count);
        without_test(count);
        over_list(&nodes[59 - count]);
        with_stage_in_test(count);
        printf("once: %d\n", once(count));
        without_sink(count);
        without_warning(count);
    }
    long sum = 0;
#pragma spar stream
    for (int i = 0; i < 500000; i++) sum += overlapping(i);
    printf("%ld\n", sum);
}
