/* Sanitizers' checks stay out of the kernel.  */
/* { dg-require unsanitized } */
/* { dg-options "-O1 -fspar-backend=gpu -fsanitize=address,undefined" } */
static int first(const int *p) { return *p; }

void quotients(int n, int d, const int *in, int *out) {
#pragma spar gpu
    for (int i = 1; i < n; i++) {
        int near[2] = {in[i - 1], in[i]};
        out[i] = (first(near + (i & 1)) << 2) / d * i;
    }
}

/* { dg-final { scan-cl "__kernel" } } */
