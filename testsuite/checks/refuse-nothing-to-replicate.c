/* A stream with no marks, in which nothing of weight can overlap. */
#include "parts/stages.h"

static unsigned stir(unsigned x) {
    for (int k = 0; k < 20000; k++) x = x * 69069 + (x >> 13);
    return x;
}

void no_work(void) {
#pragma spar stream /* { dg-error "no work that is worth running for several items at once" } */
    for (int i = 0; i < 9; i++) printf("%d", i);
}

void recurrence(void) {
    unsigned state = 1;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        unsigned next = stir(state + i);
        state = next ^ 5; /* { dg-error "nothing in this stream can overlap: 'state' carries a value" } */
        printf("%u", state);
    }
}

/* An item reads on into what the earlier ones have changed. */
void unterminated(FILE *input) {
    char bytes[32] = "";
#pragma spar stream
    for (int i = 0; fread(bytes, 1, 3 + i % 9, input); i++) {
        /* { dg-error "nothing in this stream can overlap: 'bytes' carries a value" .+1 } */
        for (char *c = bytes; *c; c++) *c = stir(*c) % 26 + 'a';
        putchar(bytes[1]);
    }
}
