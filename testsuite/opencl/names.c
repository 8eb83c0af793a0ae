/* Names that OpenCL reserves or predefines, and a file name that needs escapes.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
/* { dg-options "-funsigned-char" } */
/* { dg-final { scan-cl {__kernel void kernel_loop1} } } */
/* { dg-final { scan-cl {float4_buffer} } } */
/* { dg-final { scan-cl {#line [0-9]+ "a\\042b\\134\\012.c"} } } */
#include <stdio.h>

static const int constant[4] = {3, 1, 4, 1};
static int global = 5;

static int dot(int half, int local) { return half * local; }

#line 100 "a\"b\\\n.c"
static void kernel(const char *__global, int *float4, int M_PI, int size0, int t1, int größe) {
#pragma spar gpu
    for (int uint = 0; uint < 256; uint++) {
        int word = dot(__global[uint] >> 1, constant[uint % 4]), a$b = word + global;
        float4[uint] = a$b * M_PI + size0 * t1 - größe;
    }
}

int main(void) {
    char in[256];
    int out[256];
    for (int i = 0; i < 256; i++) in[i] = (char)i;
    global += 2;
    kernel(in, out, 3, 4, 5, 6);
    for (int i = 0; i < 256; i++) printf("%d\n", out[i]);
}
