/* { dg-do compile } */
#include "parts/stages.h"

void run(FILE *in, FILE *o) {
#pragma spar stream
    for (;;) {
        int x;
        if (fscanf(in, "%d", &x) != 1) {
            fclose(o);
            puts("bad");
            return;
        }
        fprintf(o, "%d", process(x));
    }
}
