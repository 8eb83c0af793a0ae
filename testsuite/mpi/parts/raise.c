/* The stage of mpi/reduce-state.c. */
__attribute__((spar_stage)) void raise_to(long *most, long sums[4], const long table[1000], long marks[300], int item) {
    if (table[item] > *most) *most = table[item];
    sums[item % 4] += table[item];
    marks[item] = item;
}
