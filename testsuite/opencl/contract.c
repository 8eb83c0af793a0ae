/* The device contracts when the user asks for it.  */
/* { dg-options "-O2 -fspar-backend=gpu -ffp-contract=fast" } */
/* { dg-final { scan-cl "FP_CONTRACT ON" } } */
void axpy(int n, float a, const float *x, float *y) {
#pragma spar gpu
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}
