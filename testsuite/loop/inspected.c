/* Updates whose order matters run in parallel if their places turn out to differ, and otherwise in order.  */
/* { dg-spar-compare threads gpu } */
/* { dg-spar-kernels 5 5 } */
/* { dg-output {^[^:]*spar: [^\n]*inspected.c:17: the loop runs in order, because two iterations use one element of 'y'[^\n]*\n} } */
/* { dg-output {(spar: [^\n]*inspected.c:(24|33|43|52|59):[^\n]*\n)*$} } */
#include <assert.h>
#include <math.h>
#include <stdio.h>

enum { N = 30000, ROWS = 300 };

static int keys[N], labels[N], starts[ROWS + 1];

static void add(double *into, double x) { *into = *into / 2 + x; }

static void scatter(int n, const int places[n], double y[n]) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        assert(places[i] >= 0);
        if (y[places[i]] < 1e9) add(&y[places[i]], 1.0 / (i + 1));
    }
}
static void scale_rows(float values[N]) {
#pragma spar gpu
    for (int row = 0; row < ROWS; row++)
        for (int k = starts[row]; k < starts[row + 1]; k++) values[k] = values[k] * 0.5f + row;
}

/* The counts could be deferred, but not the sums.  */
static void cluster(int clusters, int counts[N], float sums[N]) {
    /* Each iteration reads the label that it has just stored.  */

#pragma spar gpu
    for (int i = 0; i < N; i++) {
        labels[i] = (int)floor(keys[i] + 0.5) % clusters;
        counts[labels[i] % 3]++;
        sums[labels[i]] += 1.0f / (i + 1);
    }
}

/* What an increment returns depends on the order.  */
static void rank(int next[N], int ranks[N]) {
#pragma spar gpu
    for (int i = 0; i < N; i++) ranks[i] = next[keys[i] % 10]++;
}

struct match {
    int place, key;
};

static void find_last(int key, struct match *last) {
#pragma spar gpu
    for (int i = 0; i < N; i++)
        if (keys[i] % 1000 == key % 1000 && keys[i] >= key) *last = (struct match){i, keys[i]};
}

/* The second place depends on what the same iteration has stored.  */
static void chase(int links[N]) {
#pragma spar gpu
    for (int i = 0; i < 100; i++) {
        links[keys[i]] = keys[i + 1];
        links[keys[i] / 2] = 7;
        links[links[keys[i]]] += 1;
    }
}

static void show(const void *data, size_t size) {
    unsigned long sum = 0;
    for (size_t i = 0; i < size; i++) sum = sum * 31 + ((const unsigned char *)data)[i];
    printf("%lx\n", sum);
}

int main(void) {
    static double y[N];
    static float values[N], sums[N];
    static int counts[N], ranks[N], links[N];
    for (int i = 0; i < N; i++) keys[i] = i * 7 % N, values[i] = i;
    for (int row = 0; row <= ROWS; row++) starts[row] = row * row / 3;
    scatter(N, keys, y);
    scale_rows(values);
    cluster(N, counts, sums);
    struct match last = {-1, -1};
    find_last(N - 1, &last);
    printf("%d %d\n", last.place, last.key);
    find_last(N, &last);

    /* Only the first iteration and the last meet.  */
    keys[N - 1] = keys[0];
    scatter(N, keys, y);
    scatter(N, keys, y);
    starts[100] = starts[98];
    scale_rows(values);
    cluster(5, counts, sums);
    rank(counts, ranks);
    find_last(14, &last);
    printf("%d %d\n", last.place, last.key);
    chase(links);
    show(y, sizeof y), show(values, sizeof values), show(sums, sizeof sums);
    show(counts, sizeof counts), show(ranks, sizeof ranks), show(links, sizeof links);
}
