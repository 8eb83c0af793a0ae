/* A race inside the standard library is reported on the user's line, and in the user's names. */
#include <random>

void draw(unsigned *out, std::mt19937 &generator) {
#pragma spar gpu
    for (int i = 0; i < 100; i++) out[i] = generator(); /* { dg-error "reads a part of 'generator'" } */
}
