/* Adds two vectors, again and again as the host changes them. */
#include "add.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int counts[] = {1 << 22, 10};
    read_counts(argc, argv, "[LENGTH [ROUNDS]]\nAdds two vectors of LENGTH floats, ROUNDS times.", 2, counts,
                (int[]){INT_MAX, INT_MAX});
    long n = counts[0];
    float *a = allocate(n, sizeof *a), *b = allocate(n, sizeof *b), *sum = allocate(n, sizeof *sum);
    for (long i = 0; i < n; i++) a[i] = noise(i) / 7.0f, b[i] = i % 1000;
    for (int round = 0; round < counts[1]; round++) {
        add(n, a, b, sum);
        a[(round + 1) % n] = sum[round % n];
    }
    print_digest(sum, n * sizeof *sum);
    free(a), free(b), free(sum);
}
