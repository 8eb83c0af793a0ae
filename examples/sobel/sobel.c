#include "sobel.h"

#include <math.h>

static int smooth(int before, int middle, int after) { return before + 2 * middle + after; }

static uint8_t magnitude(int across, int down) {
    int length = (int)sqrtf((float)(across * across + down * down));
    return length > 255 ? 255 : length;
}

void sobel(int width, int height, const uint8_t gray[height][width], uint8_t edges[height][width]) {
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            int left = smooth(gray[y - 1][x - 1], gray[y][x - 1], gray[y + 1][x - 1]);
            int right = smooth(gray[y - 1][x + 1], gray[y][x + 1], gray[y + 1][x + 1]);
            int above = smooth(gray[y - 1][x - 1], gray[y - 1][x], gray[y - 1][x + 1]);
            int below = smooth(gray[y + 1][x - 1], gray[y + 1][x], gray[y + 1][x + 1]);
            edges[y][x] = magnitude(right - left, below - above);
        }
    }
}
