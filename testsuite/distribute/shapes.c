/* Each way to index, with blocks that change hands between loops. */
/* { dg-spar-compare mpi mpi,gpu mpi-alone threads } */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 131, PLANES = 3 };

static int first[N][N], second[N][N];
static const int weights[3] = {2, 3, 5};
static const int *const tables[2] = {&weights[0], &weights[1]};
static int bias;

static void show(const char *name, const void *bytes, size_t size) {
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++) sum = sum * 31 + ((const unsigned char *)bytes)[i];
    printf("%s %u\n", name, sum);
}

static void blur(int from[N][N], int to[N][N]) {
#pragma spar gpu distribute collapse(2)
    for (int y = 1; y < N - 1; y++)
        for (int x = 1; x < N - 1; x++)
            to[y][x] = (from[y - 1][x] + from[y + 1][x] + weights[x % 3] * from[y][x + 1]) / 4 + bias;
}

static void stencil(void) {
    for (int i = 0; i < N * N; i++) first[i / N][i % N] = i * 7919 % 1000;
    for (int step = 0; step < 6; step++) {
        blur(first, second), blur(second, first);
        bias = first[N / 2 + step][3] % 7;
        first[N - 2 - step][step] = step;
    }
    show("stencil", first, sizeof first);
}

static void transposed(void) {
#pragma spar gpu distribute
    for (int y = N - 1; y >= 0; y--)
        for (int x = 0; x < N; x++) second[x][y] = first[y][x] + tables[1][0];
#pragma spar gpu distribute
    for (unsigned char y = 2; y < N; y += 3)
        for (int x = 0; x <= y; x++) first[y][x] = second[y][x] - x;
    show("transposed", first, sizeof first);
    show("transposed", second, sizeof second);
}

static void planes(int height, int width) {
    short(*cells)[height][width] = calloc(2 * PLANES, sizeof *cells), (*spare)[height][width] = cells + PLANES;
    cells[1][0][0] = 999;
    for (int step = 0; step < 5; step++) {
#pragma spar gpu distribute collapse(2)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                for (int p = 0; p < PLANES; p++) spare[p][y][x] = cells[p][y ? y - 1 : height - 1][x] + p + y;
        memcpy(cells, spare, step % 2 ? PLANES * sizeof *cells : sizeof *cells);
    }
    show("planes", cells, 2 * PLANES * sizeof *cells);
    free(cells);
}

/* Every rank writes into one stretch, and several store the same value. */
static void interleaved(void) {
    char marks[7 * 50] = {0};
    int found[1] = {0};
#pragma spar gpu distribute
    for (int column = 0; column < 7; column++)
        for (int row = 0; row < 50; row++)
            if ((row + column) % 3) marks[row * 7 + column] = column + 1, found[0] = 1;
    show("interleaved", marks, sizeof marks);
    printf("%d\n", found[0]);
}

struct list {
    int count;
    long *items __attribute__((spar_len("count")));
};

static void behind_pointers(struct list *lists, int count, const struct list *scale) {
    long *rows[20];
    for (int i = 0; i < 20; i++) rows[i] = calloc(9, sizeof(long));
    for (int step = 0; step < 2; step++) {
#pragma spar gpu distribute
        for (int i = 0; i < count; i++)
            for (int j = 0; j < lists[i].count; j++) lists[i].items[j] += i * scale->items[j % 2] + j;
#pragma spar gpu distribute extent(rows[20][9])
        for (int i = 0; i < 20; i++)
            for (int j = 0; j < 9; j++) rows[i][j] += i * j + scale->items[0];
    }
    for (int i = 0; i < count; i++) show("list", lists[i].items, lists[i].count * sizeof(long)), free(lists[i].items);
    for (int i = 0; i < 20; i++) show("row", rows[i], 9 * sizeof(long)), free(rows[i]);
}

static void unused_load(int n, const int *ignored, int *out) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) {
        int value = ignored[i];
        (void)value;
        out[i] = i;
    }
}

/* The mirrors grow, and an ordinary loop comes between. */
static void growing(void) {
    enum { STEP = 300000, STEPS = 5 };
    int *all = calloc(STEP * STEPS, sizeof *all), totals[STEPS];
    for (int step = 1; step <= STEPS; step++) {
#pragma spar gpu distribute
        for (long i = 0; i < step * STEP; i++) all[i] += i % 11;
#pragma spar gpu
        for (int i = 0; i < step; i++) totals[i] = all[i * STEP + 5];
        printf("%d\n", totals[step - 1]);
    }
    unused_load(2, all, totals);
    printf("%d\n", totals[1]);
    show("growing", all, STEP * STEPS * sizeof *all);
    free(all);
}

int main(void) {
    stencil();
    transposed();
    planes(40, 300);
    planes(2, 5);
    interleaved();
    struct list lists[8];
    for (int i = 0; i < 8; i++) lists[i] = (struct list){i, calloc(i + 1, sizeof(long))};
    behind_pointers(lists, 8, &(struct list){2, (long[]){3, 4}});
    growing();
}
