#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SIDE = 512, N = SIDE * SIDE }; /* an array has a mebibyte */

struct grid {
    int side, *cells;
};

static void print_sum(const char *label, const int *v) {
    long sum = 0;
    for (int i = 0; i < N; i++) sum += v[i];
    printf("%s %ld\n", label, sum);
}

void bump(int *v) {
#pragma spar gpu
    for (int i = 0; i < N; i++) v[i] += i % 5;
}

static void map(int *a, int *b) {
#pragma spar gpu
    for (int i = 0; i < N; i++) b[i] = a[i] + 1;
    print_sum("a", a), print_sum("b", b);
}

static void overwritten(int *a) {
    struct pair {
        short x, y;
    } *pairs = (struct pair *)a;
#pragma spar gpu
    for (int y = 0; y < SIDE; y++)
        for (int x = SIDE - 1; x >= 0; x--) {
            a[y * SIDE + x] = 0;
            for (int k = 0; k < 3; k++) a[y * SIDE + x] += x * k + y;
        }
    print_sum("inner loops", a), getpid();
#pragma spar gpu
    for (int i = 0; i < N; i++) pairs[i].y = i, pairs[i].x = 1;
    getpid();
#pragma spar gpu
    for (int i = 0; i < N / 4; i++) a[i + N / 2] = a[i] = a[i + 3 * N / 4] = a[i + N / 4] = i;
    print_sum("planes", a), getpid();
#pragma spar gpu
    for (int y = 0; y < SIDE; y++) memset(a + y * SIDE, y % 8, SIDE * sizeof *a);
    print_sum("memset", a);
}

static void unread(int *a) {
    int local[N];
    long sum = 0;
#pragma spar gpu
    for (int i = 0; i < N; i++) local[i] = a[i] * 2;
    bump(local), bump(a);
#pragma spar gpu reduce(+ : sum)
    for (int i = 0; i < N; i++) sum += local[i] + a[i];
    printf("%ld\n", sum);
}

static void advance(const struct grid *from, struct grid *to) {
#pragma spar gpu
    for (int i = 0; i < from->side * from->side; i++) to->cells[i] = (to->cells[i] + from->cells[(i + 1) % N]) % 1000;
}

static void swap(struct grid *a, struct grid *b) {
    struct grid kept = *a;
    *a = *b, *b = kept;
}

static void steps(int *a, int *b) {
    struct grid now = {SIDE, a}, next = {SIDE, b};
    static double history[100];
    for (int step = 0; step < 100; step++) {
        char label[20];
        void *scratch = malloc(100);
        advance(&now, &next);
        swap(&now, &next);
        history[step] = sqrt(step) + (clock() < 0);
        snprintf(label, sizeof label, "step %d", step);
        if (step % 50 == 0) printf("%s %g\n", label, history[step]), fflush(stdout);
        free(scratch);
    }
    print_sum("now", now.cells);
}

static int at(const int *v, int y, int x) { return v[y * SIDE + x]; }

static void probes(int *a) {
    static const int sources[] = {5, 70000, 200000};
    for (int step = 0; step < 10; step++) {
        bump(a);
        if (step % 2) a[sources[step % 3]] = step;
        for (int x = 10; x < 30; x++) a[x] += 1;
        for (int y = 0; y < -step; y++) a[y * SIDE] = 0;
        printf("%d\n", at(a, step, 7));
    }
}

/* Two hundred samples of a large array.  */
static void samples(void) {
    enum { COUNT = 8 << 20 };
    int *large = malloc(COUNT * sizeof *large), sum = 0;
#pragma spar gpu
    for (int i = 0; i < COUNT; i++) large[i] = i % 1000;
    for (int sample = 0; sample < 200; sample++) sum += large[sample * 1000003 % COUNT];
    printf("%d\n", sum);
    free(large);
}

static int rising(const void *first, const void *second) { return *(const int *)first - *(const int *)second; }

static void library(const int *table, int *few) {
    for (int step = 0; step < 3; step++) {
        char word[32];
        int digits;
#pragma spar gpu
        for (int row = 0; row < SIDE; row++) {
            few[row] = -row;
            for (int x = 0; x < SIDE; x++) few[row] += table[row * SIDE + x] + step;
        }
        qsort(few, SIDE, sizeof *few, rising);
        snprintf(word, sizeof word, "%d", few[0]);
        if (sscanf(word, "%2d", &digits) == 1) printf("%d %ld\n", digits, strtol(word, NULL, 10));
    }
}

int main(int argc, char **argv) {
    int *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
    const char *name = argv[argc - 1];
    if (!strcmp(name, "map")) map(a, b);
    if (!strcmp(name, "overwritten")) overwritten(a);
    if (!strcmp(name, "unread")) unread(a);
    if (!strcmp(name, "steps")) steps(a, b);
    if (!strcmp(name, "probes")) probes(a);
    if (!strcmp(name, "samples")) samples();
    if (!strcmp(name, "library")) library(a, b);
    for (int round = 0; round < 3 && !strcmp(name, "unseen"); round++) bump(a), getpid();
    free(a), free(b);
}
