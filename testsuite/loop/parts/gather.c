#include "observe.h"

void gather(int n, unsigned *to, const unsigned *from, const int *index) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        observe_busy(0, i < 4 ? 2000 : 0);
        to[i] = from[index[i]] * 3 + 1;
    }
}

void count(int n, unsigned *bins, const unsigned *keys) {
#pragma spar gpu
    for (int i = 0; i < n; i++) bins[keys[i] % (unsigned)n + (keys[i] >> 31)]++;
}
