/* A guard may need a value that comes out of an earlier host loop, which has a version without guards. */
/* { dg-spar-compare gpu } */
#include <stdio.h>

enum { N = 64 };

__attribute__((noinline)) static int gather(int n, const int *key, int *seen, int *list) {
#pragma spar gpu
    for (int i = 0; i < n; i++) seen[i] = 0;
    int count = 0;
    for (int k = 0; k < n; k++)
        if (!seen[key[k]]) {
            seen[key[k]] = 1;
            list[++count] = key[k];
        }
    /* This loop's guard stands before it, and has `count` in its size. */
    for (int k = 1; k <= count; k++) seen[list[k]] = k;
    return count;
}

__attribute__((noinline)) static int find(int n, const int *key, int *squares) {
#pragma spar gpu
    for (int i = 0; i < n; i++) squares[i] = i * i;
    int *at = squares;
    for (int k = 0; k < n && *at < 900; k++) at = &squares[key[k] + k / 2];
    /* This guard stands at its statement. */
    return *at;
}

int main(void) {
    static int key[N], seen[N], list[N + 1];
    for (int i = 0; i < N; i++) key[i] = i * i % 7;
    printf("%d\n", gather(N, key, seen, list));
    printf("%d\n", find(N, key, seen));
}
