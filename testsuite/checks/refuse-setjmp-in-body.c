#include "parts/stages.h"

void run(void) {
    jmp_buf failure;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        /* { dg-error "'setjmp' cannot be used in an annotated loop, whose body leaves its function" .+1 } */
        if (setjmp(failure)) continue;
        printf("%d", process(i));
    }
}
