/* { dg-do compile } */
#include "parts/stages.h"

void run(int v) {
    FILE *log = stderr;
    STAGE int stage(int);
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        if (v) fprintf(log, "a");
        int r = stage(i);
        if (v) fprintf(log, "b%d", r);
    }
}
