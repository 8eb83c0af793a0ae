/* Cheap items go far past a late one, but not if they own memory. */
/* { dg-do run } */
/* { dg-require unsanitized } */
/* { dg-options "-O2" } */
#include "observe.h"
#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { ITEMS = 1000000, BETWEEN_LATE_ITEMS = 100000, WORKERS = 2, USUAL_MOST_WINDOW = WORKERS * 8 * 1024 };

static atomic_int newest, longest_lead;

__attribute__((spar_stage)) static unsigned grind(int item) {
    unsigned value = item;
    for (int i = 0; i < 200; i++) value = value * 1664525 + (value >> 7);
    if (item % 64 == 0 && item > newest) newest = item;
    if (item % BETWEEN_LATE_ITEMS != BETWEEN_LATE_ITEMS / 2) return value;
    observe_sleep(100000);
    if (newest - item > longest_lead) longest_lead = newest - item;
    return value;
}

int main(void) {
    unsigned light = 0, owning = 0;
#pragma spar stream workers(WORKERS)
    for (int i = 0; i < ITEMS; i++) {
        unsigned value = grind(i);
        light = light * 31 + value;
    }
    assert(longest_lead > USUAL_MOST_WINDOW);

    newest = longest_lead = 0;
#pragma spar stream workers(WORKERS)
    for (int i = 0; i < ITEMS; i++) {
        unsigned *value = malloc(sizeof *value);
        *value = grind(i);
        owning = owning * 31 + *value;
        free(value);
    }
    assert(longest_lead <= USUAL_MOST_WINDOW && owning == light);
}
