/* Another file passes two parts of one array, on the heap, in a static variable and on the stack, and the data lead from one to the
   other.  With data that stay in their part, or with two arrays, the run is parallel.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/gather.c" } */
/* { dg-output {gather.c:4: the loop runs in order} } */
#include <stdio.h>
#include <stdlib.h>

#include "observe.h"

void gather(int n, unsigned *to, const unsigned *from, const int *index);
void count(int n, unsigned *bins, const unsigned *keys);

enum { N = 4000 };

static unsigned fixed[2 * N + 8], other[N];
static int index_of[N];

static void try_parts(unsigned *to, unsigned *from, int shift) {
    for (int i = 0; i < N; i++) {
        from[i] = i;
        to[i] = 7;
        index_of[i] = shift ? shift + i / 2 : i * 7 % N;
    }
    gather(N, to, from, index_of);
    unsigned hash = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + to[i];
    printf("%u\n", hash);
}

int main(void) {
    unsigned *block = malloc(sizeof fixed), local[2 * N + 8];
    try_parts(other, fixed, 0);
    observe_expect(observe_peak(0) > 1, "two arrays are apart");
    count(N, other, fixed);
    unsigned *arrays[] = {block, fixed, local};
    for (int i = 0; i < 3; i++) {
        try_parts(arrays[i] + N + 8, arrays[i], 0);
        try_parts(arrays[i] + N + 8, arrays[i], N + 8);
    }
    free(block);
}
