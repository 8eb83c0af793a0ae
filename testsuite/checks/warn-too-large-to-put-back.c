#include "parts/stages.h"

SERIAL_STAGE int count(int *table, int value);

int run(void) {
    int table[1 << 16] = {0};
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        int seen = count(table, process(i)); /* { dg-warning "'table' keeps what this call wrote for later items" } */
        if (seen > 3) break;
    }
    return table[0];
}
