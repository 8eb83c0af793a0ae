/* { dg-do compile } */
#include "parts/stages.h"

void run(char *s) {
    char *e;
#pragma spar stream
    for (char *p = s; (e = strchr(p, '\n')); p = e + 1) {
        *e = 0;
        capitalise(p);
        puts(p);
    }
}
