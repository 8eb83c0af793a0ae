#include "launch.h"

void count_up(int x[LENGTH], int times) {
    for (int time = 0; time < times; time++) {
#pragma spar gpu
        for (int i = 0; i < LENGTH; i++) x[i]++;
    }
}
