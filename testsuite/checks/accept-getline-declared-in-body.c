/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
#pragma spar stream
    for (;;) {
        char *l = 0;
        size_t c = 0;
        if (getline(&l, &c, stdin) < 0) {
            free(l);
            break;
        }
        printf("%d\n", measure(l));
        free(l);
    }
}
