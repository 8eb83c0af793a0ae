/* Reductions start from the right values when a stage in another file also writes through state. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/raise.c" } */
#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage)) void raise_to(long *most, long sums[4], const long table[1000], long marks[300], int item);

static long table[1000];

__attribute__((spar_stage)) static void mark(long *most, long marks[300], int item) {
    if (item > *most) *most = item;
    marks[item] += item;
}

int main(void) {
    long most = 500, *sums = calloc(4, sizeof *sums), *all_marks = calloc(300, sizeof *all_marks);
    for (int i = 0; i < 1000; i++) table[i] = i * 7919 % 1000;
#pragma spar stream reduce(max : most) reduce(+ : sums[4])
    for (int i = 0; i < 300; i++) {
        long marks[300];
        raise_to(&most, sums, table, marks, i);
    }
    printf("%ld %ld %ld\n", most, sums[0], sums[3]);
    most = 100;
#pragma spar stream reduce(max : most)
    for (int i = 0; i < 300; i++) mark(&most, all_marks, i);
    printf("%ld %ld\n", most, all_marks[299]);
    free(sums), free(all_marks);
}
