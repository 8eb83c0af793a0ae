#include "parts/stages.h"

void run(DIR *d) {
    struct dirent *e;
/* { dg-bogus "private" .+1 } */
#pragma spar stream
    /* { dg-message "'d' is written here" .+1 } */
    while ((e = readdir(d))) {
        /* { dg-error "'e' points into memory that 'readdir' reuses, so it is refilled by the source" .+1 } */
        printf("%d", measure(e->d_name));
    }
}
