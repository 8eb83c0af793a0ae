/* { dg-do compile } */
#include "parts/stages.h"

void run(char *s) {
#pragma spar stream
    for (char *t = strtok(s, " "); t; t = strtok(0, " ")) {
        printf("%d", measure(t));
    }
}
