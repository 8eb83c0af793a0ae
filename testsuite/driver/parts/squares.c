__attribute__((spar_stage)) static long square(long x) { return x * x; }

long sum_of_squares(long n) {
    long sum = 0;
#pragma spar stream
    for (long i = 1; i <= n; i++) sum += square(i);
    return sum;
}
