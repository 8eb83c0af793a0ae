/* What one item leaves for the next: the null character behind fixed-width text, and the part of a buffer that it does not fill. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <stdio.h>

enum { ITEMS = 40 };

static unsigned stir(unsigned x) {
    observe_sleep(100 + x * 137 % 900);
    return x * 69069 >> 8;
}

static void put_hex(char *to, unsigned value) { sprintf(to, "%02x", value & 255); }

int main(void) {
    char hex[2 * ITEMS + 1];
    unsigned seen[16] = {0}, halves[16] = {0}, sums[ITEMS];
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) sprintf(hex + 2 * i, "%02x", stir(i) & 255);
    puts(hex);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
#pragma spar stage
        put_hex(hex + 2 * i, stir(i + 1));
    }
    puts(hex);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        for (int k = 0; k < i * 5 % 16; k++) seen[k] = i + k;
        sums[i] = stir(i) + seen[7];
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        for (int k = 0; k < 8; k++) halves[k + i % 2 * 8] = i + k;
        unsigned sum = stir(i);
        for (int k = 0; k < 16; k++) sum += halves[k];
        sums[i] += sum;
    }
    for (int i = 0; i < ITEMS; i++) printf("%u\n", sums[i]);
}
