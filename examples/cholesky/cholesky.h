#ifndef CHOLESKY_H
#define CHOLESKY_H

/* Sets the upper triangle of u so that its transpose times u is a, of which it reads and destroys the upper triangle. */
void factor(int n, double a[n][n], double u[n][n]);

#endif
