/* Variables that are assigned before use are private, and keep the value that the sequential loop leaves.  */
/* { dg-spar-compare gpu threads serial } */
#include <stdio.h>

struct pair {
    float a, b;
};

static double global_scratch;

static void twice(int *p) { *p *= 2; }
static struct pair make_pair(float a, float b) { return (struct pair){a, b}; }

static void survey(int n, const int *v, int *out, int wanted) {
    int i, j = -1, square = -1, found = 0, last = -1, doubled = -1;
    struct pair pair = {-1, -1};
#pragma spar gpu
    for (i = 0; i < n; i++) {
        square = v[i] * v[i];
        for (j = 0; j < i % 5; j++) square += j;
        if (v[i] == wanted) found = 1;
        global_scratch = square / 2.0;
        doubled = i;
        twice(&doubled);
        pair = make_pair(i, square);
        out[i] = (int)(global_scratch + pair.b) + doubled;
    }
    printf("%d %d %d %d %g %d %g\n", i, j, square, found, global_scratch, doubled, pair.a);
#pragma spar gpu collapse(2)
    for (int y = 0; y < n / 10; y++)
        for (int x = 0; x < 10; x++)
            if (v[y * 10 + x] == wanted) last = y * 10 + x;
    printf("%d %d\n", last, n ? out[n / 2] : 0);
}

int main(void) {
    static int v[5000], out[5000];
    for (int i = 0; i < 5000; i++) v[i] = i * 7 % 1000;
    survey(0, v, out, 7), survey(1, v, out, 7), survey(5000, v, out, 7), survey(5000, v, out, -1);
}
