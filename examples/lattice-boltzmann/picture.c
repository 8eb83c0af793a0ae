#include "picture.h"

#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { CHANNELS = 3, WALL_GRAY = 128 };

FILE *create_picture(const char *path) {
    FILE *file = fopen(path, "wbx");
    if (!file && errno == EEXIST) errx(EXIT_FAILURE, "%s already exists; remove it, or choose another name", path);
    if (!file) err(EXIT_FAILURE, "cannot create %s", path);
    return file;
}

static float speed_at(int width, int height, float cells[DIRECTIONS][height][width], int y, int x) {
    float density = 0, east = 0, north = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        density += cells[d][y][x];
        east += step_x[d] * cells[d][y][x];
        north += step_y[d] * cells[d][y][x];
    }
    return hypotf(east, north) / density;
}

void write_picture(FILE *file, const char *path, int width, int height, unsigned char is_solid[height][width],
                   float cells[DIRECTIONS][height][width]) {
    float fastest = 1e-30f;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (!is_solid[y][x]) fastest = fmaxf(fastest, speed_at(width, height, cells, y, x));
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int y = height; y--;)
        for (int x = 0; x < width; x++) {
            float heat = CHANNELS * speed_at(width, height, cells, y, x) / fastest;
            for (int channel = 0; channel < CHANNELS; channel++)
                putc(is_solid[y][x] ? WALL_GRAY : (int)(255 * fminf(fmaxf(heat - channel, 0), 1)), file);
        }
    if (ferror(file) || fclose(file) != 0) err(EXIT_FAILURE, "cannot write %s", path);
}
