#include "field.h"

void smooth(struct field *field) {
    float *cells = field->cells;
#pragma spar gpu
    for (int i = 0; i < N; i++) cells[i] = cells[i] / 2 + 1;
    field->steps++;
}

void scale(struct field *field) {
    float *cells = field->cells;
#pragma spar gpu
    for (int i = 0; i < N; i++) cells[i] *= 3;
}
