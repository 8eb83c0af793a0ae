/* Subscripts that depend on data, with ranges from clauses and from spar_len.  */
/* { dg-spar-compare gpu threads } */
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };

struct sparse {
    int *start SPAR_LEN("rows + 1");
    int *column SPAR_LEN("used");
    double *value SPAR_LEN("used");
    int rows, used;
};

struct image {
    struct {
        int width, height;
    } size;
    unsigned char *pixels SPAR_LEN("size.width * size.height"), *plain;
};

static int table_length;
static const int *table SPAR_LEN("table_length");
static int order[N];
static double out[N];

static void show(void) {
    for (int i = 0; i < N; i += 13) printf("%a ", out[i]);
    printf("\n");
}

static double row_times(struct sparse m, int r, const double *x) {
    double sum = 0;
    for (int k = m.start[r]; k < m.start[r + 1]; k++) sum += m.value[k] * x[m.column[k]];
    return sum;
}

static void multiply(const struct sparse *m, const double *x) {
#pragma spar gpu extent(x[m->rows])
    for (int r = 0; r < m->rows; r++) out[r] = row_times(*m, r, x);
}

static void gather(const double *from SPAR_LEN("2 * half"), int half);

static void gather(const double *values, int count) {
#pragma spar gpu
    for (int i = 0; i < 2 * count; i++) out[i] = values[order[i]] + table[order[i] % table_length];
}

static void around(const double *middle, struct image image, const struct image *same) {
#pragma spar gpu extent(middle[-N / 2 : N], same->plain[N])
    for (int i = 0; i < N; i++) {
        out[i] = middle[order[i] - N / 2] + image.pixels[order[i]];
        same->plain[order[i]] = i;
    }
}

/* The clause keeps the range from reaching where the condition never lets the loop go.  */
static void guarded(const double *x) {
#pragma spar gpu extent(x[N])
    for (int i = 0; i < N; i++) out[i] = order[i] < 0 ? x[i + 100000000] : x[i];
}

int main(void) {
    static int start[N + 1], column[5 * N], numbers[] = {4, 8, 15, 16, 23, 42};
    static double value[5 * N];
    double *x = malloc(N * sizeof *x);
    struct sparse m = {start, column, value, N, 0};
    struct image image = {{20, 15}, malloc(N), calloc(N, 1)};
    table = numbers, table_length = 6;
    for (int r = 0; r < N; r++) {
        for (int k = 0; k < r % 5; k++) column[m.used] = (r * 17 + k * 41) % N, value[m.used++] = 1.0 / (r + k + 1);
        start[r + 1] = m.used, x[r] = r * 0.3, order[r] = r * 7 % N, image.pixels[r] = r;
    }
    multiply(&m, x), show();
    gather(x, N / 2), show();
    around(x + N / 2, image, &image), show();
    printf("%d %d\n", image.plain[7], image.plain[N - 1]);
    guarded(x), show();
    free(x), free(image.pixels), free(image.plain);
}
