#include "parts/stages.h"

static jmp_buf failure;

STAGE static int stage(int i) {
    if (i > 5) longjmp(failure, 1);
    return i;
}

void run(void) {
#pragma spar stream
    /* { dg-error "this call may leave the stream by 'longjmp' or 'pthread_exit'" .+1 } */
    for (int i = 0; i < 9; i++) printf("%d", stage(i));
}
