/* A race is an error, in OpenMP's words. */
/* { dg-options "-fspar-openmp" } */
double total(int n, const double *values) {
    double sum = 0;
#pragma omp parallel for /* { dg-message "add 'reduction\\(\\+: sum\\)'" } */
    for (int i = 0; i < n; i++)
        sum += values[i]; /* { dg-error "'sum' carries a value from one iteration of an OpenMP loop" } */
    return sum;
}
