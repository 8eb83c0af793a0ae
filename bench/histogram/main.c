/* Counts the levels of a picture, a slow gradient with noise on it, many times over. */
#include <stdint.h>
#include <stdio.h>

#include "count.h"
#include "histogram.h"

int main(int argc, char **argv) {
    if (argc != 3) errx(EXIT_FAILURE, "usage: %s PIXELS TIMES", argv[0]);
    long n = parse_count(argv[1]), bins[LEVELS] = {0};
    unsigned char *pixels = malloc(n);
    if (!pixels) errx(EXIT_FAILURE, "out of memory");
    uint32_t noise = 1;
    for (long i = 0; i < n; i++) {
        noise = noise * 1664525 + 1013904223;
        pixels[i] = i / 64 + (noise >> 27);
    }
    for (int time = parse_count(argv[2]); time > 0; time--) count_levels(n, pixels, bins);
    for (int level = 0; level < LEVELS; level++) printf("%ld\n", bins[level]);
    free(pixels);
}
