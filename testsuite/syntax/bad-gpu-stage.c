/* A gpu stage must have a loop to mark.  */
__attribute__((spar_stage("gpu"))) void clear(int n,
                                              int *a) { /* { dg-error "the gpu stage .clear. has no .for. loop" } */
    while (n--) a[n] = 0;
}
