/* { dg-do compile } */
#include "parts/stages.h"

STAGE int count_batch(char **, int);

void run(void) {
    char *l = 0;
    size_t c = 0;
#pragma spar stream
    for (int more = 1; more;) {
        char **b = malloc(64 * 8);
        int n = 0;
        while (n < 64 && (more = getline(&l, &c, stdin) > 0)) b[n++] = strdup(l);
        printf("%d", count_batch(b, n));
        for (int k = 0; k < n; k++) free(b[k]);
        free(b);
    }
}
