#include "distribute/tally.h"

#include "core/statistics.h"

static uint64_t runs, from_root, among_others, to_root;

static void write_blocks(FILE *out) {
    fprintf(out, "distributed loops: %s; %s from rank 0, %s among the other ranks, %s to rank 0\n",
            COUNT_TEXT(runs, "run"), BYTES_TEXT(from_root), BYTES_TEXT(among_others), BYTES_TEXT(to_root));
}

static void add(uint64_t *total, uint64_t amount) {
    lock_statistics(BLOCK_SECTION, write_blocks);
    *total += amount;
    unlock_statistics();
}

void tally_distributed_run(void) {
    add(&runs, 1);
}

void tally_blocks(int from_rank, int to_rank, size_t bytes) {
    add(from_rank == 0 ? &from_root : to_rank == 0 ? &to_root : &among_others, bytes);
}
