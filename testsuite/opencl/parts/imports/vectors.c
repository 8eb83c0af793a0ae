#include "vectors.h"

int calls;

struct vector turned(struct vector v, int quarters) {
    while (quarters--) v = (struct vector){-v.y * weight(quarters), v.x};
    return v;
}

void add_to(float *sum, const float *terms, int count) {
    for (int i = 0; i < count; i++) *sum += terms[i];
}

int counted(int n) { return n + calls; }
