#include "parts/stages.h"

void run(char *b) {
/* { dg-message "add 'private.b.COUNT..'" .+1 } */
#pragma spar stream
    /* { dg-message "'b' is written here" .+1 } */
    while (fgets(b, 100, stdin)) {
        /* { dg-error "'b' is refilled by the source" .+1 } */
        capitalise(b);
        puts(b);
    }
}
