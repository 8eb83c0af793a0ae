/* OpenCV's Haar cascade, for C.  A cascade may be used by one thread at a time. */
#ifndef CASCADE_H
#define CASCADE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cascade;

struct box {
    int x, y, width, height;
};

/* Null if the file holds no cascade. */
struct cascade *cascade_load(const char *path);
void cascade_free(struct cascade *cascade);

/* Returns the boxes from left to right, in memory from malloc; or null if OpenCV has failed. */
struct box *cascade_detect(struct cascade *cascade, int width, int height, const uint8_t *gray, int *count);

#ifdef __cplusplus
}
#endif

#endif
