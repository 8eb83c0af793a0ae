/* So is a conflict in an array, unless the team has one thread, or the code may be only for that. */
/* { dg-options "-fspar-openmp" } */
void accumulate(int n, double *values) {
#pragma omp parallel for
    for (int i = 1; i < n; i++)
        values[i] += values[i - 1]; /* { dg-error "iteration of an OpenMP loop reads a part of 'values'" } */
#pragma omp parallel for num_threads(1)
    for (int i = 1; i < n; i++) values[i] += values[i - 1];
}

void spread(int n, int threads, double *values, double *shared) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        if (threads > 1)
            values[i] *= 2;
        else
            shared[0] += values[i];
    }
}
