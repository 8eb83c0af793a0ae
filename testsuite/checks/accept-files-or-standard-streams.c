/* { dg-do compile } */
#include "parts/stages.h"

void run(const char *a, const char *b) {
    FILE *in = a ? fopen(a, "r") : stdin, *o = b ? fopen(b, "w") : stdout;
    int x;
#pragma spar stream
    while (fscanf(in, "%d", &x) == 1) fprintf(o, "%d", process(x));
}
