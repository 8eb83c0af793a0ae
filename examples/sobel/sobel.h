#ifndef SOBEL_H
#define SOBEL_H

#include <stdint.h>

/* Stores the size of the gradient at each pixel, up to 255.  The one-pixel border of edges is left as it was. */
__attribute__((spar_stage("gpu, collapse(2)"))) void sobel(int width, int height, const uint8_t gray[height][width],
                                                           uint8_t edges[height][width]);

#endif
