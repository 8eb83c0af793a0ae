/* { dg-do compile } */
#include "parts/stages.h"

STAGE static int stage(const regex_t *r, const char *s) { return !regexec(r, s, 0, 0, 0); }

void run(char **v) {
    regex_t r;
    regcomp(&r, "a", 0);
#pragma spar stream
    for (int i = 0; v[i]; i++)
        if (stage(&r, v[i])) puts(v[i]);
    regfree(&r);
}
