#include "parts/stages.h"

static pthread_mutex_t m;
static int n;

STAGE static int stage(int i) {
    pthread_mutex_lock(&m);
    /* { dg-error "'n' is changed by the stage 'stage'" .+1 } */
    n++;
    pthread_mutex_unlock(&m);
    return i;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
