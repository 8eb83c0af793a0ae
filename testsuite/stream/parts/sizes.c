/* Takes the values of its clauses from the command line. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage)) static void fill(int *buffer, long *bins, int x) { *bins += *buffer = x; }

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    long workers = atol(argv[1]), window = atol(argv[2]), size = atol(argv[3]), count = atol(argv[4]);
    int first, *buffer = &first;
    long total = 0, *bins = &total;
#pragma spar stream workers(workers) window(window) private(buffer[size]) reduce(+ : bins[count])
    for (int i = 0; i < 100; i++) fill(buffer, bins, i);
    printf("%ld\n", total);
}
