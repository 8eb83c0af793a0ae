#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "wavelet.h"

/* The low-pass filter.  The high-pass one is its mirror image, with every other sign changed. */
static const float h0 = 0.48296291314453414f, h1 = 0.83651630373780790f, h2 = 0.22414386804201339f,
                   h3 = -0.12940952255126038f;

enum { STRIP = 256 }; /* columns that are worked on together */

static float *allocate(size_t count) {
    float *memory = malloc(count * sizeof *memory);
    if (!memory) errx(EXIT_FAILURE, "not enough memory; choose a smaller side");
    return memory;
}

/* Rings over a chequered ground. */
static float brightness(int number, int y, int x) {
    return (float)((x * x + y * y) >> (number % 5 + 6) & 127) + (float)((x + number) >> 4 & y >> 4 & 1) * 128;
}

struct image draw_image(int number, struct shape shape) {
    float *pixels = allocate((size_t)shape.side * shape.side);
    for (int y = 0; y < shape.side; y++)
        for (int x = 0; x < shape.side; x++) pixels[y * shape.side + x] = brightness(number, y, x);
    return (struct image){number, shape.side, shape.levels, .pixels = pixels};
}

struct image transform_rows(struct image image) {
    int size = image.side >> image.level, half = size / 2;
    float *old = allocate(size + 2);
    for (int y = 0; y < size; y++) {
        float *row = image.pixels + y * image.side;
        memcpy(old, row, size * sizeof *old);
        old[size] = row[0], old[size + 1] = row[1];
        for (int i = 0; i < half; i++) {
            row[i] = h0 * old[2 * i] + h1 * old[2 * i + 1] + h2 * old[2 * i + 2] + h3 * old[2 * i + 3];
            row[half + i] = h3 * old[2 * i] - h2 * old[2 * i + 1] + h1 * old[2 * i + 2] - h0 * old[2 * i + 3];
        }
    }
    free(old);
    return image;
}

struct image restore_rows(struct image image) {
    int size = image.side >> --image.level, half = size / 2;
    float *low = allocate(size + 2), *high = low + half + 1;
    for (int y = 0; y < size; y++) {
        float *row = image.pixels + y * image.side;
        low[0] = row[half - 1], high[0] = row[size - 1];
        memcpy(low + 1, row, half * sizeof *row);
        memcpy(high + 1, row + half, half * sizeof *row);
        for (int i = 0; i < half; i++) {
            row[2 * i] = h2 * low[i] + h1 * high[i] + h0 * low[i + 1] + h3 * high[i + 1];
            row[2 * i + 1] = h3 * low[i] - h0 * high[i] + h1 * low[i + 1] - h2 * high[i + 1];
        }
    }
    free(low);
    return image;
}

/* Returns its width. */
static int copy_strip(const struct image *image, int size, int left, float *strip) {
    int width = size - left < STRIP ? size - left : STRIP;
    for (int y = 0; y < size; y++)
        memcpy(strip + y * width, image->pixels + y * image->side + left, width * sizeof *strip);
    return width;
}

struct image transform_columns(struct image image) {
    int size = image.side >> image.level++, half = size / 2;
    float *old = allocate((size_t)size * STRIP);
    for (int left = 0; left < size; left += STRIP) {
        int width = copy_strip(&image, size, left, old);
        for (int i = 0; i < half; i++) {
            const float *a = old + 2 * i * width, *b = a + width, *c = i + 1 < half ? b + width : old, *d = c + width;
            float *low = image.pixels + i * image.side + left, *high = low + half * image.side;
            for (int x = 0; x < width; x++) low[x] = h0 * a[x] + h1 * b[x] + h2 * c[x] + h3 * d[x];
            for (int x = 0; x < width; x++) high[x] = h3 * a[x] - h2 * b[x] + h1 * c[x] - h0 * d[x];
        }
    }
    free(old);
    return image;
}

struct image restore_columns(struct image image) {
    int size = image.side >> (image.level - 1), half = size / 2;
    float *old = allocate((size_t)size * STRIP);
    for (int left = 0; left < size; left += STRIP) {
        int width = copy_strip(&image, size, left, old);
        for (int i = 0; i < half; i++) {
            const float *a = old + (i ? i - 1 : half - 1) * width, *b = a + half * width, *c = old + i * width,
                        *d = c + half * width;
            float *even = image.pixels + 2 * i * image.side + left, *odd = even + image.side;
            for (int x = 0; x < width; x++) even[x] = h2 * a[x] + h1 * b[x] + h0 * c[x] + h3 * d[x];
            for (int x = 0; x < width; x++) odd[x] = h3 * a[x] - h0 * b[x] + h1 * c[x] - h2 * d[x];
        }
    }
    free(old);
    return image;
}

static double energy_of_corner(const struct image *image, int size) {
    double sum = 0;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++) sum += image->pixels[y * image->side + x] * image->pixels[y * image->side + x];
    return sum;
}

struct image measure_energy(struct image image) {
    double whole = energy_of_corner(&image, image.side);
    image.coarse_share = whole > 0 ? energy_of_corner(&image, image.side >> image.level) / whole : 1;
    return image;
}

struct report compare_image(struct image image) {
    float largest = 0;
    for (int y = 0; y < image.side; y++)
        for (int x = 0; x < image.side; x++) {
            float error = fabsf(image.pixels[y * image.side + x] - brightness(image.number, y, x));
            largest = error > largest ? error : largest;
        }
    free(image.pixels);
    return (struct report){image.number, image.coarse_share, largest};
}
