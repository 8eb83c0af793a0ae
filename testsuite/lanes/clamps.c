/* A guarded store to a place that the iteration has just written keeps the other lanes' values, and no others are touched. */
/* { dg-spar-compare threads } */
#include <stdio.h>

enum { COUNT = 4099 };

static double in[COUNT], out[COUNT], sparse[COUNT];
static short narrow[COUNT];
static int order[COUNT];

int main(void) {
    for (int i = 0; i < COUNT; i++) in[i] = i * 37 % 101 - 50, order[i] = i * 7 % COUNT, sparse[i] = i;
    for (int round = 0; round < 20; round++) {
#pragma spar gpu
        for (int i = 0; i < COUNT; i++) {
            out[i] = in[i] * round;
            narrow[i] = in[i];
            if (in[order[i]] > 9) out[i] = 0;
            if (out[i] < -99) out[i] = in[order[order[i]]], narrow[i] += 3;
            if (round & 1) sparse[i] += 1;
            if (in[i] > 40) sparse[i] *= 0.5;
        }
        double sum = 0;
        for (int i = 0; i < COUNT; i++) sum += (out[i] + narrow[i] + sparse[i]) * i;
        printf("%a\n", sum);
    }
}
