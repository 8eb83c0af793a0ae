/* Five filters for RGB pictures.  Those that look at a pixel's neighbours leave the one-pixel border of `to` as it was. */
#ifndef FILTERS_H
#define FILTERS_H

#include <stdint.h>

/* Moves each colour half as far again from its gray. */
__attribute__((spar_stage("gpu, collapse(2)"))) void saturate(int width, int height, uint8_t pixels[height][width][3]);

__attribute__((spar_stage("gpu, collapse(2)"))) void
emboss(int width, int height, const uint8_t from[height][3 * width], uint8_t to[height][3 * width]);

/* Brightens, with a gamma of 2. */
__attribute__((spar_stage("gpu, collapse(2)"))) void correct_gamma(int width, int height,
                                                                   uint8_t pixels[height][3 * width]);

__attribute__((spar_stage("gpu, collapse(2)"))) void
sharpen(int width, int height, const uint8_t from[height][3 * width], uint8_t to[height][3 * width]);

__attribute__((spar_stage("gpu, collapse(2)"))) void
make_gray(int width, int height, const uint8_t from[height][width][3], uint8_t to[height][width]);

#endif
