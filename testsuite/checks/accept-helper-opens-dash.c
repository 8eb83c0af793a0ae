/* { dg-do compile } */
#include "parts/stages.h"

static FILE *open_file(const char *p, const char *m) {
    if (!strcmp(p, "-")) return *m == 'r' ? stdin : stdout;
    return fopen(p, m);
}

void run(char **v) {
    FILE *in = open_file(v[1], "r"), *o = open_file(v[2], "w");
    int x;
#pragma spar stream
    while (fscanf(in, "%d", &x) == 1) fprintf(o, "%d", process(x));
}
