/* { dg-do compile } */
#include "parts/stages.h"

STAGE static long stage(const char *p) {
    FILE *f = fopen(p, "r");
    if (!f) {
        perror(p);
        return -1;
    }
    long n = 0;
    while (getc(f) != EOF) n++;
    fclose(f);
    return n;
}

void run(char **v) {
#pragma spar stream
    for (int i = 0; v[i]; i++) printf("%ld", stage(v[i]));
}
