#include "observe.h"

__attribute__((spar_stage)) void fill_elsewhere(int *out, const int *in) {
    observe_meet(5, 2);
    *out = *in * *in;
}

int count_elsewhere(int step) {
    static int total;
    return total += step;
}
