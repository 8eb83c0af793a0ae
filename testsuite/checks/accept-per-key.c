/* A place that the item's data picks is claimed when the program runs.  One that is seen to be the item's own is not. */
/* { dg-options "-fdump-ipa-all" } */
/* { dg-final { scan-ipa-dump-times "claimed to write: 4 bytes" 3 "spar" } } */
/* { dg-final { scan-ipa-dump-not "compared: 24 bytes" "spar" } } */
#include "parts/stages.h"

int bins[256];

STAGE static void count_key(int *counts, int key) { counts[key]++; }

STAGE static void count_entry(int *counts, const long *keys, int entry) { counts[keys[entry]]++; }

STAGE static void count_in(int *bin) { ++*bin; }

STAGE static void clear(double *point) { memset(point, 0, 3 * sizeof *point); }

void run(int *counts, const long *keys, double *points) {
#pragma spar stream
    for (int i = 0; i < 99; i++) count_key(counts, keys[i]);
#pragma spar stream
    for (int i = 0; i < 99; i++) count_entry(counts, keys, i);
#pragma spar stream
    for (int i = 0; i < 99; i++) count_in(&bins[keys[i] & 255]);
#pragma spar stream
    for (int i = 0; i < 99; i++) clear(points + 3 * i);
}
