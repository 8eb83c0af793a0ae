#include "parts/stages.h"

STAGE int yr(const struct tm *);

void run(void) {
#pragma spar stream
    for (time_t t = 0; t < 99; t++) {
        /* { dg-error "'localtime' reuses is refilled by the source" .+2 } */
        /* { dg-message "'localtime' is written here" .+1 } */
        printf("%d", yr(localtime(&t)));
    }
}
