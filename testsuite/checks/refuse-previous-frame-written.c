#include "parts/stages.h"

STAGE int diff(const char *, char *);
char *read_item(void);

void run(void) {
    char *prev = read_item(), *cur;
#pragma spar stream
    while ((cur = read_item())) {
        char *old = prev;
        prev = cur;
        /* { dg-error "'prev' is changed by the stage 'diff'" .+1 } */
        printf("%d", diff(old, cur));
    }
}
