/* { dg-options "-O2 -fspar-report" } */
void scale_and_add(int n, float *a, float *b) {
#pragma spar gpu
    for (int i = 0; i < n; i++) a[i] *= 2;
#pragma spar gpu /* { dg-message "it is fused with the loop before it" } */
    for (int i = 0; i < n; i++) b[i] += a[i];
    a[0] = 0;
#pragma spar gpu /* { dg-bogus "fused" } */
    for (int i = 0; i < n; i++) b[i] *= a[i];
}
