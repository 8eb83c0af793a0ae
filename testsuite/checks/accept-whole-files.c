/* { dg-do compile } */
#include "parts/stages.h"

static char *slurp(const char *p) {
    FILE *f = fopen(p, "r");
    char *b = 0;
    size_t n = 0;
    for (;;) {
        b = realloc(b, n + 99);
        size_t k = fread(b + n, 1, 98, f);
        n += k;
        if (!k) break;
    }
    b[n] = 0;
    fclose(f);
    return b;
}

void run(char **v) {
#pragma spar stream
    for (int i = 0; v[i]; i++) {
        char *t = slurp(v[i]);
        capitalise(t);
        puts(t);
        free(t);
    }
}
