/* A distributed loop whose updates may meet is split only if they do not.  */
/* { dg-spar-compare mpi } */
/* { dg-output {updates.c:15: the loop runs on this process's threads[^\n]*\n[^\n]*updates.c:21: the loop runs in order} } */
#include <stdio.h>

enum { N = 3000 };

static int keys[N], counts[N];
static float sums[N];

static void update(int modulus) {
#pragma spar gpu distribute
    for (int i = 0; i < N; i++) keys[i] = i * 7 % modulus;
    int *bins = counts;
#pragma spar gpu distribute extent(bins[N])
    for (int i = 0; i < N; i++) bins[keys[i]] += i;

        /* The first loop has left the keys on the ranks.  */
#pragma spar gpu distribute
    for (int i = 0; i < N; i++) keys[i] = i * 11 % modulus;
#pragma spar gpu distribute
    for (int i = 0; i < N; i++) sums[keys[i]] += 1.0f / (i + 1);
}

int main(void) {
    update(N);
    update(N - 1);
    for (int i = 0; i < N; i += 250) printf("%d %a\n", counts[i], sums[i]);
}
