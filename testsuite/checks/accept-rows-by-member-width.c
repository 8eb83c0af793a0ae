/* { dg-do compile } */
#include "parts/stages.h"

struct image {
    int width, height;
    unsigned char *pixels;
};

STAGE static void draw_row(struct image *image, int y) {
    for (int x = 0; x < image->width; x++) image->pixels[y * image->width + x] = x;
}

void run(struct image image) {
#pragma spar stream
    for (int y = 0; y < image.height; y++) {
        draw_row(&image, y);
        fwrite(image.pixels + y * image.width, 1, image.width, stdout);
    }
}
