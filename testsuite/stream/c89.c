/* Variables declared before the loop, and the values that survive it. */
/* { dg-spar-compare threads serial } */
/* { dg-options "-std=c89 -pedantic" } */
#include "parts/uneven.h"
#include <stdio.h>

struct point {
    int x, y;
};

static int global;

__attribute__((spar_stage)) static void square_in_place(int *x) { *x *= *x; }

__attribute__((spar_stage)) static struct point place(int x) {
    struct point result;
    result.x = x, result.y = -x;
    return result;
}

static void temporaries(int count, int parameter) {
    int i, a = -1, b = -2, rare = -3, addressed = -4;
    register double ratio = 0.5;
    static long kept = 7;
    struct point point = {1, 2};
#pragma spar stream
    for (i = 0; i < count; i++) {
        a = i + 1;
        parameter = a * 2;
        if (i % 10 == 9) continue;
        a = scramble(a);
        b = a + parameter;
        if (i % 8 == 3) rare = b;
        addressed = b;
        square_in_place(&addressed);
        point = place(addressed);
        point.y += b;
        ratio = point.x / 4.0;
        kept = scramble(b);
        global = (int)kept + 1;
        square_in_place(&global);
        b = scramble(global);
        if (b % 2) rare = -b;
        printf("%d %d %d %g %ld %d\n", a, b, point.y, ratio, kept, global);
    }
    printf("%d %d %d %d %d %d %g %ld %d %d\n", i, a, b, rare, addressed, parameter, ratio, kept, point.y, global);
}

static void assigned_in_test(int count) {
    int i = 0, c = 0, late = -1;
#pragma spar stream
    while ((c = i++ * 3) < count) {
        c = scramble(c);
        if (c % 5 == 0) late = c;
        printf("%d\n", c);
    }
    printf("%d %d %d\n", i, c, late);
}

static void on_jump(int stop) {
    int i, before = -1, middle = -1, after = -1, sometimes = -1;
#pragma spar stream
    for (i = 0; i < 100; i++) {
        before = i;
        before = scramble(before);
        if (i % 4 == 0) sometimes = before;
        middle = scramble(before);
        if (i == stop) break;
        after = scramble(middle);
        if (i % 6 == 0) sometimes = after;
    }
    printf("%d %d %d %d %d\n", i, before, middle, after, sometimes);
}

static void member_by_member(int count) {
    int i;
    struct point point = {-1, -2};
#pragma spar stream
    for (i = 0; i < count; i++) {
        point.x = i;
        point.y = i % 5;
        square_in_place(&point.y);
        point.x += point.y;
        printf("%d %d\n", point.x, point.y);
    }
    printf("%d %d\n", point.x, point.y);
}

/* The pointer outlives its item, so `value` must stay where it is. */
static void pointed_to(int stop) {
    int i, value, other = -1, *found = &other;
#pragma spar stream
    for (i = 0; i < 50; i++) {
        value = i * 2;
        if (i == stop) found = &value;
        printf("%d\n", scramble(value));
    }
    printf("%d %d\n", *found, found == &value);
}

int main(void) {
    int count;
    for (count = 0; count < 60; count = count * 3 + 1) {
        temporaries(count, 5);
        assigned_in_test(count);
        on_jump(count);
        pointed_to(count);
        member_by_member(count);
    }
    return 0;
}
