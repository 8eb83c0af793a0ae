/* A fault on another rank, in an item past the one that leaves, does not end the job. */
/* { dg-spar-compare mpi } */
/* { dg-require unsanitized } */
#include <assert.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((spar_stage)) static int share(int i, int way) {
    usleep(i < 4 ? 5000 : 0);
    assert(i < 4 || way != 0);
    return 60 / (i < 4 ? i + 1 : way - 1);
}

int main(void) {
    for (int way = 0; way < 2; way++) {
#pragma spar stream
        for (int i = 0; i < 20; i++) {
            int part = share(i, way);
            printf("%d\n", part);
            if (part == 15) break;
        }
    }
}
