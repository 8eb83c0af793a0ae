/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
    char *l = 0;
    size_t c = 0;
#pragma spar stream
    while (getline(&l, &c, stdin) > 0) {
        char *s = l;
        l = 0;
        c = 0;
        printf("%d\n", measure(s));
        free(s);
    }
    free(l);
}
