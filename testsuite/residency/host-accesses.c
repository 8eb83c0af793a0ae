/* Whatever the host does between two kernels, it sees their results and they see its own.  */
/* { dg-spar-compare gpu } */
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 5000 };

struct cell {
    unsigned low : 3, high : 20;
    int whole;
};

struct block {
    int v[64];
};

int *exported;
static jmp_buf back;

static void bump(int n, int *v) {
#pragma spar gpu
    for (int i = 0; i < n; i++) v[i] = (v[i] * 3 + i) % 10007;
}

static long sum(int n, const int *v) {
    long total = 0;
    while (n--) total = total * 7 % 1000003 + *v++;
    return total;
}

__attribute__((pure, noinline)) static int peek(const int *v, int i) { return v[i]; }
__attribute__((noipa)) static void poke(int *v, int i) { v[i] += 5; }
static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int first_of(int count, ...) {
    va_list list;
    va_start(list, count);
    int *v = va_arg(list, int *);
    va_end(list);
    bump(count, v);
    return v[0];
}

static struct block by_value(struct block given) {
    bump(64, given.v);
    return given;
}

static long on_the_stack(int depth) {
    int fixed[100], varying[depth + 50], *allocated = alloca(40 * sizeof(int));
    for (int i = 0; i < 100; i++) fixed[i] = varying[i % (depth + 50)] = allocated[i % 40] = i + depth;
    bump(100, fixed), bump(depth + 50, varying), bump(40, allocated);
    return depth ? on_the_stack(depth - 1) + fixed[99] : varying[1] + allocated[3];
}

static void leaves_its_array(int seed) {
    int unread[300];
    for (int i = 0; i < 300; i++) unread[i] = seed;
    bump(300, unread);
}

static void jumps(int *v) {
    bump(N, v);
    longjmp(back, 1);
}

static void loops(int *v, int step) {
    bump(N, v);
    for (int i = N - 1; i >= 0; i -= 7) v[i] ^= step;
    bump(N, v);
    for (int y = 0; y < 50; y++)
        for (int x = y; x < 100; x++) v[y * 100 + x] += v[(49 - y) * 100 + x] & 3;
    bump(N, v);
    for (int i = 0; i < 20; i++) v[v[i] % N] = i;
    bump(N, v);
    for (unsigned char i = 250; i != 4; i++) v[i]++;
    bump(N, v);
    int *p = v;
    do *p++ += 1;
    while (p < v + step);
    bump(N, exported);
    for (int round = 0; round < 30; round++)
        for (int i = 0; i < N; i++) exported[i] += round;
    bump(N, v);
    for (int i = 0; i < N && v[i] != 17; i++) v[i]--;
    for (size_t limit = -1; limit > 1000; limit /= 4) {
        bump(N, v);
        v[300] = -1;
        for (size_t i = 0; i < limit; i++)
            if (v[i]++ < 0) break;
    }
}

static void library(int *v) {
    static char text[40], copy[40];
#pragma spar gpu
    for (int i = 2; i < 30; i++) text[i] = 'a' + v[i] % 26;
    text[0] = text[1] = '>';
    printf("%*d %s %p\n", 3, 1, text, NULL);
#pragma spar gpu
    for (int i = 0; i < 30; i++) text[i]++, copy[i] = 'x';
    snprintf(copy, 5, "%.3s", text);
    puts(copy + 5), puts(copy);
    bump(N, v);
    memmove(v + 1, v, 100 * sizeof *v);
    memset(v + 200, 0, 50 * sizeof *v);
    bump(N, v);
    qsort(v, 100, sizeof *v, ascending);
#pragma spar gpu
    for (int i = 0; i < 30; i++) text[i] = 'A' + v[i] % 26;
    fwrite(text, 2, 15, stdout);
}

int main(void) {
    int *v = exported = calloc(N, sizeof *v);
    static struct cell cells[N];
    static struct block blocks[2];
    for (int step = 0; step < 4; step++) {
        bump(N, v);
        v[step] = v[N - 1] + 1;
        bump(N, v);
        poke(v, 10);
        bump(N, v);
        printf("%d\n", peek(v, 20));
        printf("%d\n", first_of(N, v));
#pragma spar gpu
        for (int i = 0; i < N; i++) cells[i].high += v[i], cells[i].whole++;
        cells[3].low = step;
        cells[4] = cells[3];
        bump(64, blocks[0].v);
        blocks[1] = by_value(blocks[0]);
        blocks[0] = by_value(by_value(blocks[1]));
        loops(v, step);
        leaves_its_array(step);
        printf("%ld\n", on_the_stack(3));
        library(v);
        printf(" %ld %d %d %d\n", sum(N, v), cells[4].low, cells[4].high, blocks[0].v[9]);

        int *scratch = calloc(N, sizeof *scratch);
        bump(N, scratch);
        free(scratch);
        scratch = calloc(N, sizeof *scratch);
        bump(N, scratch);
        scratch = realloc(scratch, 100 * N * sizeof *scratch);
        printf("%ld\n", sum(N, scratch));
        free(scratch);
    }
    int *volatile kept = v;
    bump(N, v);
    printf("%d\n", kept[7]);
    free(v);
}

__attribute__((destructor)) static void at_the_end(void) {
    static int v[N];
    if (!setjmp(back)) jumps(v);
    printf("%ld\n", sum(N, v));
}
