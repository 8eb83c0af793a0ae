#ifndef ADD_H
#define ADD_H

void add(long n, const float a[n], const float b[n], float sum[n]);

#endif
