/* { dg-do compile } */
#include "parts/stages.h"

int run(FILE *in, FILE *o) {
    int rc = 0, x;
#pragma spar stream
    while (fscanf(in, "%d", &x) == 1) {
        int y = process(x);
        if (y < 0) {
            rc = 1;
            goto out;
        }
        if (fprintf(o, "%d", y) < 0) {
            rc = 2;
            goto out;
        }
    }
out:
    fclose(in);
    return rc;
}
