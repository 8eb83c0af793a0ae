/* A destructor in another file, whose symbol is an alias, finds what a kernel has written. */
/* { dg-spar-compare gpu } */
/* { dg-additional-sources "parts/tally.cc" } */
#include <cstdio>

#include "parts/tally.h"

int main() {
    long total = 0;
    {
        tally squares;
        squares.total = &total;
#pragma spar gpu
        for (long i = 0; i < tally::COUNT; i++) squares.values[i] = (i + 2) * (i + 2);
    }
    std::printf("%ld\n", total);
}
