/* An inner loop that a work-group cannot share out runs on one item, and a note says so.  */
/* { dg-spar-compare gpu } */
#include <stdio.h>

enum { N = 40 };

struct span {
    int count, sum;
};

static void join(struct span *into, struct span *from) { into->count += from->count, into->sum += from->sum; }

int main(void) {
    static int out[N][N];
#pragma spar gpu
    for (int y = 0; y < N; y++) {
        struct span all = {0, y};
        int row[N];
#pragma spar gpu
        for (int x = 0; x < N; x++) row[x] = x * y % 7;
#pragma spar gpu reduce(join : all) /* { dg-message "one work-item runs this loop.* .all." } */
        for (int x = 0; x < N; x++) all.count++, all.sum += row[x], out[y][x] = row[N - 1 - x];
#pragma spar gpu
        for (int x = 0; x < N; x++) out[y][x] += all.sum * all.count;
    }
    for (int i = 0; i < N * N; i += 9) printf("%d\n", out[i / N][i % N]);
}
