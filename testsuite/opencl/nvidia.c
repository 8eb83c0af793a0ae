/* What NVIDIA's compilers get wrong if they are given it: loads that merge into one, a pointer with two sources,
   and narrow negations that wrap.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 5 5 } */
/* { dg-final { scan-cl "__global uchar \\*merged_buffer" } } */
/* { dg-final { scan-cl "__global uchar \\*lists_buffer" } } */
/* { dg-final { scan-cl "__global const uchar \\*SPAR_RESTRICT straight_buffer" } } */
/* { dg-final { scan-cl "__global const uchar \\*SPAR_RESTRICT narrow_buffer" } } */
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, RESULTS = 6 };

struct pair {
    long first, second;
};

static struct pair merged[N], target[N];
static long straight[N], left[N], right[N], results[N][RESULTS];
static short narrow[N];

static void merge_loads(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        struct pair own;
        target[i].second = 3 * i;
        if (merged[i].first & 1) {
            target[i].first = i;
            if (i % 3) target[i].second = -i;
            own = target[i];
        } else {
            own = merged[N - 1 - i];
        }
        left[i] = own.first * 1000 + own.second;
    }
}

static void merge_stores(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        if (i & 2)
            left[i] = i;
        else
            right[i] = i;
        target[i].first += left[i] * 1000 + right[i];
    }
}

static void join_pointers(int lists[N][8]) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int *list = lists[i], *cursor = list + 2 + (merged[i].first & 3), fresh = i, old;
        if (merged[i].first & 4) {
            cursor = list + 2 + (merged[i].second & 3);
            list[0] &= 0xf8;
            fresh += *cursor;
        }
        if (merged[i].first & 8) {
            old = list[4];
            list[4] = fresh;
            int kept = *cursor;
            *cursor = list[4];
            list[4] = kept;
        } else {
            old = list[4];
        }
        list[7] = old;
    }
}

static void add(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) right[i] += straight[i];
}

static void negate(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        short word = narrow[i];
        signed char byte = (signed char)(narrow[N - 1 - i] >> 8);
        results[i][0] = (short)-word;
        results[i][1] = (short)-word < narrow[i / 2];
        results[i][2] = (double)(short)((signed char)-byte - 1);
        results[i][3] = (short)abs(word);
        results[i][4] = (short)(word * -1) >> 3;
        results[i][5] = (short)(byte - word);
    }
}

int main(void) {
    for (int i = 0; i < N; i++) {
        merged[i] = (struct pair){i / 2, -7 * i};
        straight[i] = i * i;
        narrow[i] = (short)((i - N / 2) * 256);
    }
    static int lists[N][8];
    for (int i = 0; i < N; i++) lists[i][4] = -i;
    join_pointers(lists);
    for (int i = 0; i < N; i++) printf("%d %d\n", lists[i][4], lists[i][7]);
    merge_loads();
    for (int i = 0; i < N; i++) printf("%ld\n", left[i]);
    merge_stores();
    for (int i = 0; i < N; i++) printf("%ld\n", target[i].first);
    add();
    negate();
    for (int i = 0; i < N; i++)
        for (int k = 0; k < RESULTS; k++) printf("%d %d %ld %ld\n", i, k, results[i][k], right[i]);
}
