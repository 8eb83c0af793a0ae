#include "parts/stages.h"

void run(void) {
    char *l = 0;
    size_t c = 0;
#pragma spar stream
    while (getline(&l, &c, stdin) > 0) {
        int r = process(atoi(l));
        /* { dg-error "'l' is refilled by the source" .+1 } */
        printf("%s %d", l, r);
    }
}
