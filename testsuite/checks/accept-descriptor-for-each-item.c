/* { dg-do compile } */
#include "parts/stages.h"

STAGE static long stage(int fd) {
    char b[99];
    long n = read(fd, b, 99);
    close(fd);
    return n;
}

void run(char **v) {
#pragma spar stream
    for (int i = 0; v[i]; i++) {
        int fd = open(v[i], 0);
        if (fd < 0) {
            perror(v[i]);
            continue;
        }
        printf("%ld", stage(fd));
    }
}
