/* A buffer is no item's own if one may read what an earlier one has left there. */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned x) {
    for (int k = 0; k < 2000; k++) x = x * x + 12345;
    return x;
}

int main(void) {
    unsigned table[8] = {0};
#pragma spar stream
    for (unsigned i = 0; i < 60; i++) {
        unsigned x = mix(i) >> 8;
        for (unsigned k = 0; k <= x % 8; k++) table[k] = mix(x + k);
        printf("%u\n", table[i % 8]);
    }
    char previous[20] = "", latest[20] = "";
#pragma spar stream
    for (unsigned i = 0; i < 60; i++) {
        unsigned x = mix(i);
        if (i == 40) {
            puts(previous);
            break;
        }
        sprintf(previous, "%u", x);
    }
#pragma spar stream
    for (unsigned i = 0; i < 60; i++) {
        unsigned x = mix(i);
        if (i == 40) {
            puts(latest);
            exit(2);
        }
        sprintf(latest, "%u", x);
    }
}
