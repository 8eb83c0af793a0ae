/* What a function that `shared` vouches for returns is the item's own if the item frees it. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/hits.c" } */
#include <stdio.h>
#include <stdlib.h>

int *find_hits(const int *none, int query);

int main(void) {
    int *none = calloc(1, sizeof *none);
#pragma spar stream shared(find_hits)
    for (int query = 1; query < 40; query++) {
        int *hits = find_hits(none, query);
        for (int i = 0; i < query; i++) printf("%d ", hits[i]);
        free(hits);
    }
    free(none);
}
