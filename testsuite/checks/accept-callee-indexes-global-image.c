/* { dg-do compile } */
#include "parts/stages.h"

static char img[100][200][3];

STAGE static void stage(int y) {
    for (int x = 0; x < 200; x++) img[y][x][1] = x;
}

void run(void) {
#pragma spar stream
    for (int y = 0; y < 100; y++) {
        stage(y);
        fwrite(img[y], 3, 200, stdout);
    }
}
