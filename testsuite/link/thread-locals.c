/* A value that goes through another file's thread-local variable arrives, and working space there still overlaps. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/per-thread.c" } */
#include <stdio.h>

void set_scale(int value), parse(int x), count_call(void), seed(unsigned value);
int scaled(int x), error_of_parse(void), call_count(void), through_text(int x);
unsigned draw(void);

enum { ITEMS = 30 };

static void set_before(void) {
    int results[ITEMS];
#pragma spar stream stage(scaled)
    for (int i = 0; i < ITEMS; i++) printf("%d\n", scaled(i));
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d\n", scaled(i));
#pragma spar gpu
    for (int i = 0; i < ITEMS; i++) results[i] = scaled(i);
    for (int i = 0; i < ITEMS; i++) printf("%d\n", results[i]);
}

int main(void) {
    set_scale(7);
    set_before();
#pragma spar stream stage(parse)
    for (int i = 0; i < ITEMS; i++) {
        parse(i);
        printf("%d\n", error_of_parse());
    }
#pragma spar stream stage(count_call)
    for (int i = 0; i < ITEMS; i++) count_call();
    printf("%d\n", call_count());
    seed(5);
#pragma spar stream stage(draw)
    for (int i = 0; i < ITEMS; i++) printf("%u\n", draw());
#pragma spar stream stage(through_text)
    for (int i = 0; i < ITEMS; i++) printf("%d\n", through_text(i));
}
