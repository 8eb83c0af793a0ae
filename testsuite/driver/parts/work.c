/* Returns 30, by the annotation that a macro picks. */
#include <spar.h>

SPAR_STAGE static int square(int x) { return x * x; }

static int first(void) { return 0; }

#ifdef VARIANT
__attribute__((spar_variant(first, VARIANT))) static int first_there(void) { return 0; }
#endif

int work(void) {
    int squares[5], sum = 0;
#if defined STREAM
#pragma spar stream
#elif defined LOOP
#pragma spar gpu
#endif
    for (int i = 0; i < 5; i++) squares[i] = square(i);
    for (int i = first(); i < 5; i++) sum += squares[i];
    return sum;
}
