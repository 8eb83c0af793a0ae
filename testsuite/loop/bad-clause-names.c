/* { dg-options "-fspar-backend=gpu" } */
static int bins[16];
static void count(int x) { bins[x % 16]++; }

void only_in_a_callee(int n, const int *v) {
#pragma spar gpu reduce(+ : bins) /* { dg-error "copies of .bins. only to the body itself" } */
    for (int i = 0; i < n; i++) count(v[i]);
}
