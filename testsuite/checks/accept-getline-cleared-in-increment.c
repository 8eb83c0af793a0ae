/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
    char *l;
    size_t c;
#pragma spar stream
    for (l = 0, c = 0; getline(&l, &c, stdin) > 0; l = 0, c = 0) {
        char *s = l;
        printf("%d\n", measure(s));
        free(s);
    }
}
