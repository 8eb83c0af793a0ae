/* A loop that is proven independent has no check in its runs.  */
/* { dg-options "-O2 -fspar-report" } */
static float first[1000], second[1000];

void proven(int n, int k, float *a, float (*m)[500], const float *restrict in, float *restrict out) {
#pragma spar gpu /* { dg-bogus "each run first checks" } */
    for (int i = 1; i < 999; i++) first[i] = second[i - 1] + second[i + 1];
#pragma spar gpu /* { dg-bogus "each run first checks" } */
    for (int i = 1; i < n; i++) out[i] = in[i] - in[i - 1];
#pragma spar gpu /* { dg-bogus "each run first checks" } */
    for (int i = k; i < n; i++) a[4 * i] += a[4 * i + 1] + a[4 * i + 6];
#pragma spar gpu /* { dg-bogus "each run first checks" } */
    for (int i = 0; i < n; i++)
        for (int j = 1; j < k; j++) a[i * k + j] += a[i * k + j - 1];
#pragma spar gpu /* { dg-bogus "each run first checks" } */
    for (int i = 0; i < n; i++)
        for (int j = 1; j < 500; j++) m[i][j] += m[i][j - 1];
#pragma spar gpu /* { dg-message "each run first checks that its iterations stay apart in .a." } */
    for (int i = 0; i < n; i++) a[i] += a[i + k];
#pragma spar gpu /* { dg-message "each run first checks whether .(a|in). and .(a|in). overlap" } */
    for (int i = 0; i < n; i++) a[i] = in[i + 1];
}
