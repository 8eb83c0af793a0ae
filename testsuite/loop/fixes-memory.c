/* Each fix for memory at which the iterations meet compiles, and gives the sequential output.  */
#include <stdio.h>

enum { N = 500, columns_count = 4, space_count = 2 };

struct moments {
    long first, second;
};

void moments_merge(struct moments *into, struct moments *from) {
    into->first += from->first;
    into->second += from->second;
}

static void through_pointers(int *columns, int *space, int *out) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < 4; j++)
            /* { dg-error "part of 'columns'" .+1 } { dg-spar-fixes {reduce(+: columns[COUNT])} } */
            columns[j] += i % (j + 2);
        for (int j = 0; j < 2; j++) space[j] = i + j;
        /* { dg-error "part of 'space'" .+1 } { dg-spar-fixes {private(space[COUNT])} } */
        out[i] = space[0] * space[i % 2];
    }
}

int main(void) {
    int columns[4] = {7}, space[2], out[N];
    through_pointers(columns, space, out);
    struct moments moments = {1, 2};
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        /* { dg-error "part of 'moments'" .+1 } { dg-spar-fixes {reduce(MERGE: moments)} } */
        moments.first += out[i];
        moments.second += i * i;
    }
    printf("%d %d %ld %ld\n", columns[0], columns[3], moments.first, moments.second);
}
