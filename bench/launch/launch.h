#ifndef LAUNCH_H
#define LAUNCH_H

enum { LENGTH = 1024 };

/* Adds 1 to each element so many times, with a kernel for each. */
void count_up(int x[LENGTH], int times);

#endif
