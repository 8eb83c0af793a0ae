#include "parts/stages.h"

void run(char *b, int n) {
/* { dg-error "'private' gives 'b' elements of its own" .+1 } */
#pragma spar stream private(b[n])
    for (int i = 0; i < 9; i++) {
        b++;
        capitalise(b);
    }
}
