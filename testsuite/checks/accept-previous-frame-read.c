/* { dg-do compile } */
#include "parts/stages.h"

STAGE int diff(const char *, const char *);
char *read_item(void);

void run(void) {
    char *prev = read_item(), *cur;
#pragma spar stream
    while ((cur = read_item())) {
        char *old = prev;
        prev = cur;
        printf("%d", diff(old, cur));
        free(old);
    }
}
