/* A value that passes through a float loses its low bits, in lanes too. */
/* { dg-spar-compare threads } */
#include <stdio.h>

enum { COUNT = 4096 };

static double in[COUNT], out[COUNT];

int main(void) {
    for (int i = 0; i < COUNT; i++) in[i] = 0.1 * i;
#pragma spar gpu
    for (int i = 0; i < COUNT; i++) {
        float narrow = in[i];
        out[i] = narrow;
    }
    int changed = 0;
    for (int i = 0; i < COUNT; i++) changed += out[i] != in[i];
    printf("%d %a\n", changed, out[COUNT - 1]);
    return 0;
}
