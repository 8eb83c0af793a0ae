/* { dg-do compile } */
#include "parts/stages.h"

static int next_item(FILE *f, char **o) {
    size_t c = 0;
    *o = 0;
    return getline(o, &c, f) > 0;
}

void run(void) {
    char *s;
#pragma spar stream
    while (next_item(stdin, &s)) {
        printf("%d", measure(s));
        free(s);
    }
}
