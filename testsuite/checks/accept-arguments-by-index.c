/* { dg-do compile } */
#include "parts/stages.h"

void run(int c, char **v) {
#pragma spar stream
    for (int i = 1; i < c; i++) {
        capitalise(v[i]);
        puts(v[i]);
    }
}
