/* Later parts see the value that a serial part left for their item. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>

struct position {
    int line, column;
    unsigned in_quote : 1, depth : 5;
};

struct context {
    struct position position;
    long written;
    const char *name;
};

static long offset;
static struct position global_position;

static void advance(struct position *position, int step) {
    position->column += step;
    position->in_quote ^= step & 1;
    position->depth += step;
    if (position->column > 20) position->line++, position->column = 0;
}

__attribute__((spar_stage)) static int weigh(struct position position) {
    dawdle(position.column);
    return position.line * 100 + position.column + position.depth;
}

static void show(struct position position) { printf("%d:%d\n", position.line, position.column); }

static void by_name(void) {
    struct position position = {0};
    int addressed = 0, *pointer = &addressed;
#pragma spar stream
    for (int i = 0; i < 80; i++) {
        advance(&position, i % 5);
        advance(&global_position, 3);
        offset += i;
        *pointer += 2;
        int x = scramble(i);
        x += weigh(position);
        if (position.in_quote) show(global_position);
        if (addressed > 9) printf("%d %ld %d %d %u\n", x, offset, addressed, position.line, position.depth);
    }
}

static void through_pointer(struct context *context, int count) {
#pragma spar stream
    for (int i = 0; i < count; i++) {
        if (context) advance(&context->position, i % 7);
        int x = scramble(i);
        if (!context) continue;
        context->written += printf("%s %d %d %u\n", context->name, context->position.line, x, context->position.depth);
    }
}

static void from_the_middle(void) {
    static int highest;
    long total = 0;
#pragma spar stream
    for (int i = 0; i < 80; i++) {
        int x = i;
        if (i % 3) {
            x = scramble(i);
            total += x;
            if (x > highest) highest = x;
            x = scramble(x + total % 9);
        }
        printf("%d %ld %d\n", x, total, highest);
    }
}

int main(void) {
    struct context context = {.name = "input"};
    by_name();
    through_pointer(&context, 80);
    through_pointer(NULL, 20);
    from_the_middle();
    printf("%ld %ld\n", offset, context.written);
}
