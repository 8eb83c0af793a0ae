/* No annotation here.  */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "field.h"

float table[N];
static clock_t last;

void lap(const char *name) {
    last = clock();
    printf("%s\n", name);
}

float first_of(const struct field *field) { return field->cells[0]; }
void poke(float *cell) { *cell += 5; }
void poke_table(int index) { table[index] += 1; }

void check(int step) {
    if (step == STEPS - 1) exit(0);
}

void run_elsewhere(struct field *field) {
    for (int step = 0; step < STEPS; step++) smooth(field), scale(field);
}
