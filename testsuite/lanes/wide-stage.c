/* A stage's own loops, and its helpers', run with AVX2 and keep their bits.  */
/* { dg-spar-compare threads } */
#include <stdio.h>

enum { ROWS = 200, WIDTH = 333 };

static float in[ROWS][WIDTH], out[ROWS][WIDTH];

__attribute__((noinline)) static void blend(float *to, const float *from, int count, float weight) {
    for (int x = 1; x < count; x++) to[x] = from[x] * weight + from[x - 1] * 0.3f;
}

__attribute__((spar_stage)) static float filter(int y) {
    blend(out[y], in[y], WIDTH - y % 9, 1.0f / (y + 3));
    float sum = 0;
    for (int x = 0; x < WIDTH; x++) sum += out[y][x];
    return sum;
}

int main(void) {
    for (int i = 0; i < ROWS * WIDTH; i++) in[i / WIDTH][i % WIDTH] = i * 0.37f;
#pragma spar stream
    for (int y = 0; y < ROWS; y++) printf("%a\n", filter(y));
}
