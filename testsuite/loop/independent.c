/* Loops that look like dependences, and are none.  */
/* { dg-options "-O2 -Wall -fspar-backend=gpu" } */
void accepted(int n, int k, int width, float *a, float m[n][n], int *flag, const int *colour) {
#pragma spar gpu
    for (int i = 0; i < n; i++) a[2 * i] = a[2 * i + 1];
#pragma spar gpu
    for (int i = 1; i < n; i++)
        if (i % 2) a[i] = a[i - 1];
#pragma spar gpu
    for (int i = 1; i < n; i++)
        if (colour[i]) a[i] = a[i - 1];
#pragma spar gpu
    for (int i = 0; i < 4; i++) a[i] = a[i + 4];
#pragma spar gpu
    for (int i = 0; i < k; i++) a[i] += a[i + k];
#pragma spar gpu
    for (int i = 0; i < n / 2; i++) {
        float t = a[i];
        a[i] = a[n - 1 - i], a[n - 1 - i] = t;
    }
#pragma spar gpu
    for (int i = k + 1; i < n; i++)
        for (int j = k + 1; j < n; j++) m[i][j] -= m[i][k] * m[k][j];
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++) m[i][j] += m[i][j - 1];
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) m[i][j] = m[j][i];
#pragma spar gpu collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width; j++) a[i * 2 + j] += 1;
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (i == 0) a[0] += 1;
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (i == k && colour[i]) a[0] += 1;
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (!*flag && a[i] < 0) *flag = 1;
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i / k * k + i % k] += 1;
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (i >= n - 1) a[0] += 1;
#pragma spar gpu
    for (int i = 0; i < 4096; i++)
        if (i % 100 == 7) a[i] = a[i + 250];
#pragma spar gpu
    for (int i = 0; i < 4096; i++) a[4 * i] = a[6 * i + 1];
}
