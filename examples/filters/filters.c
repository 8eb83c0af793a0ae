#include "filters.h"

#include <math.h>

static uint8_t clamped(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

static int gray_of(int red, int green, int blue) { return (77 * red + 150 * green + 29 * blue + 128) / 256; }

void saturate(int width, int height, uint8_t pixels[height][width][3]) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            uint8_t *pixel = pixels[y][x];
            int gray = gray_of(pixel[0], pixel[1], pixel[2]);
            for (int channel = 0; channel < 3; channel++) pixel[channel] = clamped((3 * pixel[channel] - gray) / 2);
        }
}

void emboss(int width, int height, const uint8_t from[height][3 * width], uint8_t to[height][3 * width]) {
    for (int y = 1; y < height - 1; y++)
        for (int x = 3; x < 3 * width - 3; x++) {
            int lit = 2 * from[y + 1][x + 3] + from[y + 1][x] + from[y][x + 3];
            int shaded = 2 * from[y - 1][x - 3] + from[y - 1][x] + from[y][x - 3];
            to[y][x] = clamped(from[y][x] + lit - shaded);
        }
}

void correct_gamma(int width, int height, uint8_t pixels[height][3 * width]) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < 3 * width; x++) pixels[y][x] = (uint8_t)(sqrtf(255.0f * pixels[y][x]) + 0.5f);
}

void sharpen(int width, int height, const uint8_t from[height][3 * width], uint8_t to[height][3 * width]) {
    for (int y = 1; y < height - 1; y++)
        for (int x = 3; x < 3 * width - 3; x++)
            to[y][x] = clamped(5 * from[y][x] - from[y - 1][x] - from[y + 1][x] - from[y][x - 3] - from[y][x + 3]);
}

void make_gray(int width, int height, const uint8_t from[height][width][3], uint8_t to[height][width]) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) to[y][x] = gray_of(from[y][x][0], from[y][x][1], from[y][x][2]);
}
