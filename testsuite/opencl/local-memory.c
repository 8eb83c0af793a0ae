/* Local arrays, constant tables, strings, and memcpy and its kin between the address spaces.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
#include <stdio.h>
#include <string.h>

enum { N = 70, WIDTH = 12 };

static const struct {
    char weight;
    float scale;
} table[4] = {{1, 0.5f}, {-2, 1.5f}, [3] = {7, 2}};

static void sort(int *first, int *last) {
    for (int *p = first + 1; p < last; p++)
        for (int *q = p; q != first && q[-1] > *q; q--) {
            int held = *q;
            *q = q[-1], q[-1] = held;
        }
}

static int length(const char *text) {
    const char *end = text;
    while (*end) end++;
    return end - text;
}

int main(void) {
    static int rows[N][WIDTH];
    static char names[N][WIDTH];
    for (int i = 0; i < N * WIDTH; i++) rows[i / WIDTH][i % WIDTH] = i * 7919 % 101;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int mine[WIDTH], counts[8] = {0};
        const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
        char name[WIDTH] = "row";
        memcpy(mine, rows[i], sizeof mine);
        sort(mine, mine + WIDTH);
        memmove(mine + 1, mine, i % 5 * sizeof *mine);
        memmove(mine + 6, mine + 7, i % 4 * sizeof *mine);
        for (int k = 0; k < WIDTH; k++) counts[mine[k] & 7] += primes[(i + k) % 20];
        mine[0] = counts[i & 7] + table[i & 3].weight * table[i & 3].scale + length(i & 1 ? "odd" : "not odd");
        memset(name + 3, '-', i % 6);
        name[0] = "0123456789abcdef"[i & 15];
        memcpy(rows[i], mine, sizeof mine);
        memcpy(names[i], name, sizeof name);
    }
    for (int i = 0; i < N * WIDTH; i++) printf("%s %d\n", names[i / WIDTH], rows[i / WIDTH][i % WIDTH]);
}
