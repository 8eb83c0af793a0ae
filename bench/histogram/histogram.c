#include "histogram.h"

void count_levels(long n, const unsigned char pixels[n], long bins[LEVELS]) {
#pragma spar gpu
    for (long i = 0; i < n; i++) bins[pixels[i]]++;
}
