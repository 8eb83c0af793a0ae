/* A branch that writes the source's variables keeps its order in an unordered stream.  */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <unistd.h>

__attribute__((spar_stage)) static unsigned slow(unsigned x) {
    if (x % 16 == 1) usleep(1000);
    return x;
}

int main(void) {
    unsigned skipped = 0, trail = 0, total = 0;
#pragma spar stream unordered
    for (unsigned i = 0; i + skipped < 500; i++) {
        if (i % 3 == 0) {
            skipped++;
            trail = trail * 7 + i;
            total++;
            continue;
        }
        total += slow(i) ^ trail;
    }
    printf("%u %u %u\n", skipped, trail, total);
}
