/* { dg-do compile } */
#include "parts/stages.h"

STAGE static int stage(int fd, int i) {
    char c;
    pread(fd, &c, 1, i);
    return c;
}

void run(int fd) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(fd, i));
}
