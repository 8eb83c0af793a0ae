/* Prints whether libmpi is loaded, and the most calls of a stage that overlapped on one rank. */
#include "common.h"

static bool has_libmpi(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[4096];
    bool found = false;
    while (fgets(line, sizeof line, maps)) found |= strstr(line, "/libmpi.so") || strstr(line, "/libspar-mpi.so");
    fclose(maps);
    return found;
}

SPAR_STAGE static int overlap(void) {
    observe_busy(0, 3000);
    return observe_peak(0);
}

int main(void) {
    int most = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        int peak = overlap();
        if (peak > most) most = peak;
    }
    printf("%s %d\n", has_libmpi() ? "loaded" : "unloaded", most);
}
