/* { dg-do compile } */
#include "parts/stages.h"

STAGE static void stage(char *s) {
    for (; *s; s++)
        if (isalpha(*s)) *s = toupper(*s);
    assert(s);
}

void run(char **v) {
#pragma spar stream
    for (int i = 0; v[i]; i++) {
        stage(v[i]);
        if (isdigit(v[i][0])) puts(v[i]);
    }
}
