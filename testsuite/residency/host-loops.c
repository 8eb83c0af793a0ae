/* A host loop whose accesses need guards is still vectorised.  */
/* { dg-options "-O3 -fspar-backend=gpu -fdump-tree-vect-optimized" } */
/* { dg-require unsanitized } */
/* { dg-final { scan-tree-dump "host-loops.c:14:\[0-9\]+: optimized: loop vectorized" "vect" } } */
/* { dg-final { scan-tree-dump "host-loops.c:16:\[0-9\]+: optimized: loop vectorized" "vect" } } */
float *global;
int length;

void halve(int n, float *x) {
    for (int step = 0; step < 10; step++) {
#pragma spar gpu
        for (int i = 0; i < n; i++) x[i] += global[i];
        /* Its range is known before it starts.  */
        for (int i = 0; i < n; i++) x[i] /= 2;
        /* This one loads its pointer and its bound as it goes.  */
        for (int i = 0; i < length; i++) global[i] /= 2;
    }
}
