#include "parts/stages.h"

void run(int n) {
    char *b = malloc(n), *alias = b;
#pragma spar stream private(b[n])
    /* { dg-error "this reaches the original 'b'" .+1 } */
    while (fgets(b, n, stdin)) printf("%d", measure(alias));
    free(b);
}
