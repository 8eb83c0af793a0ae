/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(double **c, double **a, int i, int n) {
    for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) c[i][j] += a[i][k] * a[k][j];
}

void run(double **c, double **a, int n) {
#pragma spar stream
    for (int i = 0; i < n; i++) {
        stage(c, a, i, n);
        printf("%f", c[i][0]);
    }
}
