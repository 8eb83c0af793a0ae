/* { dg-options "-fspar-backend=gpu -fspar-report" } */
void scale(int n, const float *in, float *out, float *sums) {
#pragma spar gpu /* { dg-message "marked loop of 1 level.*OpenCL" } */
    /* { dg-message "it reads .in." .-1 } */
    /* { dg-message "it writes .out." .-2 } */
    /* { dg-message "it reads and writes .sums." .-3 } */
    for (int i = 0; i < n; i++) sums[i] += in[i], out[i] = 2;
}
