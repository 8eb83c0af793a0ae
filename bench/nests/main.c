/* Runs one of three nests, and prints a checksum.  The sparse sums are exact, so a twin may add in any order.  */
#include <stdio.h>
#include <string.h>

#include "count.h"
#include "nests.h"

enum { LONGEST_ROW = 480 };

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) errx(EXIT_FAILURE, "out of memory; choose a smaller size");
    return memory;
}

static unsigned next_number(void) {
    static unsigned long long state;
    state = state * 6364136223846793005u + 1;
    return state >> 33;
}

static float *random_floats(size_t count) {
    float *floats = allocate(count, sizeof *floats);
    for (size_t i = 0; i < count; i++) floats[i] = next_number() % 1000 / 7.0f;
    return floats;
}

static void print_checksum(const void *words, size_t size) {
    unsigned sum = 0, word;
    for (size_t at = 0; at < size; at += sizeof word)
        sum = sum * 31 + *(unsigned *)memcpy(&word, (const char *)words + at, sizeof word);
    printf("%u\n", sum);
}

static void run_sparse(int rows, int times) {
    int *start = allocate(rows + 1, sizeof *start);
    for (int i = 0; i < rows; i++) start[i + 1] = start[i] + next_number() % LONGEST_ROW;
    int *column = allocate(start[rows] + 1, sizeof *column);
    double *value = allocate(start[rows] + 1, sizeof *value), *x = allocate(rows, sizeof *x),
           *y = allocate(rows, sizeof *y);
    for (int k = 0; k < start[rows]; k++) {
        column[k] = next_number() % rows;
        value[k] = next_number() % 100;
    }
    for (int i = 0; i < rows; i++) x[i] = next_number() % 100;
    sparse(rows, start, column, value, x, y, times);
    print_checksum(y, rows * sizeof *y);
}

int main(int argc, char **argv) {
    if (argc != 4) errx(EXIT_FAILURE, "usage: %s product|stencil|sparse SIZE TIMES", argv[0]);
    size_t n = parse_count(argv[2]);
    int times = parse_count(argv[3]);
    if (strcmp(argv[1], "product") == 0) {
        if (n % 128) errx(EXIT_FAILURE, "the side must be a multiple of 128");
        float *a = random_floats(n * n), *b = random_floats(n * n), *c = allocate(n * n, sizeof *c);
        product(n, a, b, c, times);
        print_checksum(c, n * n * sizeof *c);
    } else if (strcmp(argv[1], "stencil") == 0) {
        float *a = random_floats(n * n * n), *b = random_floats(n * n * n);
        stencil(n, a, b, times);
        print_checksum(a, n * n * n * sizeof *a);
    } else if (strcmp(argv[1], "sparse") == 0) {
        run_sparse(n, times);
    } else {
        errx(EXIT_FAILURE, "there is no nest called %s", argv[1]);
    }
}
