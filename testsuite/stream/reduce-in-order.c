/* A floating-point scalar's reduction has the sequential bits. */
/* { dg-spar-compare threads mpi } */
#include <complex.h>
#include <stdio.h>

enum { ITEMS = 3000 };

static double weight(int i) { return (i % 2 ? -1000.0 : 1001.0) / (i % 47 + 1); }

__attribute__((spar_stage)) static void add_once(float *sum, double complex *phase, int i) {
    *sum += (float)weight(i);
    *phase += weight(i) + I / (i + 1);
}

/* The sum is worked out in double, and then rounded. */
__attribute__((spar_stage)) static void add_wider(float *sum, double *product, int i) {
    *sum += weight(i);
    *product *= 1 + weight(i) / 1e5;
    if (i % 3) *product = 1.0001 * *product;
}

static void subtract(double *sum, double amount) {
    if (sum) *sum -= amount;
}

__attribute__((spar_stage)) static int add_often(double *sum, int i) {
    for (int k = 0; k < i % 9; k++) subtract(sum, weight(i + k));
    *sum = *sum + 0.1 + weight(i);
    return i;
}

/* More terms than an item keeps; these are exact in any order. */
__attribute__((spar_stage)) static void add_many(double *sum, int i) {
    for (int k = 0; k < 200; k++) *sum += i + k;
}

int main(void) {
    float once = 0.5f, wider = 0;
    double complex phase = 0;
    double product = 1, many = 0;
#pragma spar stream reduce(+: once) reduce(+: phase) reduce(+: wider) reduce(*: product) reduce(+: many)
    for (int i = 0; i < ITEMS; i++) {
        add_once(&once, &phase, i);
        add_wider(&wider, &product, i);
        add_many(&many, i);
    }
    printf("%a %a %a %a %a %a\n", once, creal(phase), cimag(phase), wider, product, many);

    double sum = 0;
#pragma spar stream reduce(+: sum)
    for (int i = 0; i < ITEMS; i++) {
        sum += 1.0 / (i + 1);
        if (i % 5 == 0) continue;
        if (add_often(&sum, i) == ITEMS - 101) break;
        sum += weight(i + 1);
    }
    add_often(&sum, 8);
    printf("%a\n", sum);
}
