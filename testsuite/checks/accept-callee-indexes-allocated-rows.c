/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(double **c, int i, int n) {
    double *r = c[i];
    for (int j = 0; j < n; j++) r[j] = j;
}

void run(int n) {
    double **c = malloc(n * 8);
    for (int i = 0; i < n; i++) c[i] = malloc(n * 8);
#pragma spar stream
    for (int i = 0; i < n; i++) {
        stage(c, i, n);
        printf("%f", c[i][0]);
    }
}
