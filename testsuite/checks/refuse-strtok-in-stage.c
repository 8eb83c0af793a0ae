#include "parts/stages.h"

STAGE static int stage(char *s) {
    int n = 0;
    /* { dg-error "'strtok' keeps state between calls" .+2 } */
    /* { dg-message "'strtok' is written here" .+1 } */
    for (char *t = strtok(s, " "); t; t = strtok(0, " ")) n++;
    return n;
}

void run(char **v) {
#pragma spar stream
    for (int i = 0; v[i]; i++) printf("%d", stage(v[i]));
}
