/* { dg-do compile } */
#include "parts/stages.h"

int h[256];

void run(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) h[process(i) & 255]++;
}
