/* `shared` vouches for a static member that only another file uses. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/meter.cc" } */
#include "parts/meter.h"
#include <cstdio>

int main() {
#pragma spar stream stage(meter::measure) shared(meter::calls)
    for (int i = 0; i < 40; i++) std::printf("%d\n", meter::measure(i));
    std::printf("%g\n", meter::total());
}
