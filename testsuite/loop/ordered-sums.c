/* Iterations that add to floating-point numbers in common share the work, and keep the sequential bits. */
/* { dg-spar-compare threads gpu } */
#include <math.h>
#include <stdio.h>

enum { NODES = 97, EDGES = 20000, LONG_ROW = 5000 };

static int from[EDGES], to[EDGES];
static double force[NODES];
static float heat[NODES];
static struct {
    float x;
    double y;
} moved[NODES];

static double weight(int i) {
    double x = i + 1;
    for (int round = 0; round < 30; round++) x = sqrt(x + round) + 1.0 / (i + 3);
    return x * (i % 7 + 1) * 1e3 / (i % 11 + 1);
}

int main(void) {
    for (int i = 0; i < EDGES; i++) {
        from[i] = i * 31 % NODES;
        to[i] = i / 3 % NODES;
    }
    for (int step = 0; step < 3; step++) {
#pragma spar gpu
        for (int i = 0; i < EDGES; i++) {
            double pull = weight(i + step);
            force[from[i]] += pull;
            force[to[i]] -= pull / 3;
            if (i % 3) heat[from[i]] += pull;
            heat[to[i]] -= (float)pull;
            moved[to[i]].x = (float)pull + moved[to[i]].x;
            moved[from[i]].y -= pull;
        }
    }
    /* One iteration has more terms than a log holds. */
#pragma spar gpu
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < LONG_ROW; k++) force[to[i + k]] += weight(i * k);
    for (int n = 0; n < NODES; n++) printf("%a %a %a %a\n", force[n], heat[n], moved[n].x, moved[n].y);
    return 0;
}
