#ifndef HISTOGRAM_H
#define HISTOGRAM_H

enum { LEVELS = 256 };

/* Adds to each bin the number of pixels at its level. */
void count_levels(long n, const unsigned char pixels[n], long bins[LEVELS]);

#endif
