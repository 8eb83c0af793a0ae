/* { dg-do compile } */
#include "parts/stages.h"

void run(char *s) {
    char *t;
#pragma spar stream
    while ((t = strsep(&s, "\n"))) {
        printf("%s %d", t, measure(t));
    }
}
