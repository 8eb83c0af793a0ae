/* What OpenCL cannot do is an error where it stands, with the calls that lead there.  */
/* { dg-options "-fspar-backend=gpu" } */
#include <stdio.h>
#include <stdlib.h>

int elsewhere(int);

static long inner(int n) { return (long)malloc(n); } /* { dg-error "cannot call malloc" } */
static long outer(int n) { return inner(n) + 1; }    /* { dg-message "inner.*called here" } */

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); } /* { dg-error "recursi" } */

void allocates(int n, long *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = outer(i); /* { dg-message "outer.*called here" } */
}

void recurses(int n, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = fibonacci(i);
}

void others(int n, int *out, int (*callback)(int)) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        out[i] = elsewhere(i);                                  /* { dg-error "cannot call elsewhere" } */
        out[i] += callback(i);                                  /* { dg-error "function pointer" } */
        out[i] += i * 1.1L;                                     /* { dg-error "long double" } */
        out[i] += (__int128)i * out[i] >> 70;                   /* { dg-error "__int128" } */
        out[i] += __builtin_cabsf(out[i] * (1.0f + 2.0fi) + i); /* { dg-error "cabsf" } */
        __asm__ volatile("nop");                                /* { dg-error "asm" } */
    }
}
