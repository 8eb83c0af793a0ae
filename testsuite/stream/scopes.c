/* Items enter the sink at several places, which brings no false -Wdangling-pointer.  */
/* { dg-spar-compare threads } */
#include <stdio.h>

union word {
    unsigned whole;
    unsigned short half;
};

__attribute__((spar_stage)) static unsigned triple(unsigned x) { return 3 * x; }

int main(void) {
    unsigned total = 0;
#pragma spar stream
    for (unsigned i = 0; i < 100; i++) {
        if (i % 5 == 0) continue;
        if (i == 77) {
            printf("%u\n", i);
            break;
        }
        unsigned x = triple(i);
        switch (x % 4) {
        case 0: total += triple(x); break;
        case 1:
            if (triple(x) % 2) continue;
            break;
        default: x = triple(x);
        }
        union word word = {x << 12};
        if (word.half == total) {
            printf("%u\n", word.whole);
            break;
        }
        printf("%u %u %u\n", word.whole, word.half, total);
    }
}
