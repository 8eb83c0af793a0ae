/* { dg-do compile } */
#include "parts/stages.h"

void run(void) {
    char *l = 0;
    size_t c = 0;
    long no = 0;
#pragma spar stream
    while (getline(&l, &c, stdin) > 0) {
        no++;
        char *s = strdup(l);
        if (!s) {
            perror("x");
            exit(1);
        }
        int n = measure(s);
        if (n < 0) {
            fprintf(stderr, "%ld: %s", no, s);
            free(s);
            free(l);
            exit(1);
        }
        printf("%d %s", n, s);
        free(s);
    }
    free(l);
}
