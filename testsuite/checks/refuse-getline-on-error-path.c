#include "parts/stages.h"

void run(void) {
    char *l = 0;
    size_t c = 0;
#pragma spar stream
    while (getline(&l, &c, stdin) > 0) {
        int v = atoi(l);
        int r = process(v);
        if (r < 0) {
            /* { dg-error "'l' is read on the way out of the loop" .+1 } */
            fprintf(stderr, "%s", l);
            exit(1);
        }
        printf("%d", r);
    }
}
