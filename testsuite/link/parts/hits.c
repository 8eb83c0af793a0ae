#include "observe.h"
#include <stdlib.h>

int *find_hits(const int *none, int query) {
    if (!query) return (int *)none;
    int *hits = malloc(query * sizeof *hits);
    observe_meet(0, 2);
    for (int i = 0; i < query; i++) hits[i] = i * query;
    return hits;
}
