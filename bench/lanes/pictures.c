#include <math.h>
#include <stdlib.h>

#include "lanes.h"

void sharpen(int width, int height, const uint8_t *in, uint8_t *out) {
    MARK for (int y = 1; y < height - 1; y++) for (int x = 1; x < width - 1; x++) {
        const uint8_t *at = &in[y * width + x];
        int level = 5 * at[0] - at[-1] - at[1] - at[-width] - at[width];
        out[y * width + x] = level < 0 ? 0 : level > 255 ? 255 : level;
    }
}

void to_grey(int pixels, const uint8_t *rgb, uint8_t *grey) {
    MARK for (int i = 0; i < pixels; i++) grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void match_blocks(int width, int height, const uint8_t *left, const uint8_t *right, int *shifts) {
    enum { BLOCK = 5, FARTHEST = 16 };
    MARK for (int y = 0; y < height - BLOCK; y++) for (int x = 0; x < width - BLOCK - FARTHEST; x++) {
        int least = 1 << 30, best = 0;
        for (int shift = 0; shift < FARTHEST; shift++) {
            int error = 0;
            for (int v = 0; v < BLOCK; v++)
                for (int u = 0; u < BLOCK; u++)
                    error += abs(left[(y + v) * width + x + u] - right[(y + v) * width + x + u + shift]);
            if (error < least) least = error, best = shift;
        }
        shifts[y * width + x] = best;
    }
}

void life(int side, const uint8_t *now, uint8_t *next) {
    MARK for (int y = 0; y < side; y++) for (int x = 0; x < side; x++) {
        int alive = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                if ((dy || dx) && y + dy >= 0 && y + dy < side && x + dx >= 0 && x + dx < side)
                    alive += now[(y + dy) * side + x + dx] & 1;
        next[y * side + x] = alive == 3 || (alive == 2 && now[y * side + x] & 1);
    }
}

static float dot(struct body first, struct body second) {
    return first.x * second.x + first.y * second.y + first.z * second.z;
}

static int hits(struct body ray, const struct body *centre, float *depth) {
    struct body to = {centre->x * 8 - 4, centre->y * 8 - 4, centre->z + 6};
    float along = dot(ray, to) / dot(ray, ray), room = along * along - (dot(to, to) - 0.1f) / dot(ray, ray);
    if (room < 0) return 0;
    *depth = along - sqrtf(room);
    return 1;
}

void trace_spheres(int side, int count, const struct body *centres, float *depths) {
    MARK for (int y = 0; y < side; y++) for (int x = 0; x < side; x++) {
        struct body ray = {(float)x / side - 0.5f, (float)y / side - 0.5f, 1};
        float closest = 100, depth;
        for (int sphere = 0; sphere < count; sphere++)
            if (hits(ray, &centres[sphere], &depth) && depth < closest) closest = depth;
        depths[y * side + x] = closest;
    }
}
