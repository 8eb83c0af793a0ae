/* { dg-do compile } */
#include "parts/stages.h"

static pthread_mutex_t m;
static int n;

STAGE static int stage(int i) {
    pthread_mutex_lock(&m);
    n++;
    pthread_mutex_unlock(&m);
    return i;
}

void run(void) {
#pragma spar stream shared(n)
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
