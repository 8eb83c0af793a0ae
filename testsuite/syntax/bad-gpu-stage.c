/* A gpu stage must have a loop to mark.  */
/* { dg-error "the gpu stage .clear. has no .for. loop" .+1 } */
__attribute__((spar_stage("gpu"))) void clear(int n, int *a) {
    while (n--) a[n] = 0;
}
