/* { dg-do compile } */
#include "parts/stages.h"

void run(char *s) {
    char *sv;
#pragma spar stream
    for (char *t = strtok_r(s, " ", &sv); t; t = strtok_r(0, " ", &sv)) {
        printf("%s %d", t, measure(t));
    }
}
