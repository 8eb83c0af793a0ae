#include "parts/stages.h"

void run(FILE *o) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-error "'o' is changed by both the source and the sink" .+1 } */
        fputs("a", o);
        /* { dg-message "'o' is written here" .+1 } */
        fprintf(o, "%d", process(i));
    }
}
