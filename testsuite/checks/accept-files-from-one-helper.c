/* { dg-do compile } */
#include "parts/stages.h"

static FILE *open_file(const char *p, const char *m) {
    FILE *f = fopen(p, m);
    if (!f) exit(1);
    return f;
}

void run(void) {
    FILE *in = open_file("a", "r"), *o = open_file("b", "w");
    int x;
#pragma spar stream
    while (fscanf(in, "%d", &x) == 1) fprintf(o, "%d", process(x));
}
