/* An ordered loop would hold each thread at the sink until its turn.  So a round of PEER_TOKENS items runs in any order,
   and one thread adds them up while the others start the next round. */
#include <omp.h>

#include "../tuning.h"
#include "uneven.h"

uint64_t run_stream(uint64_t first, uint64_t end, uint64_t mean_steps, uint64_t checksum) {
    static uint64_t tokens, *results;
    if (!tokens) tokens = tuned("PEER_TOKENS", 64 * omp_get_max_threads());
    if (!results && !(results = calloc(2 * tokens, sizeof *results))) errx(EXIT_FAILURE, "out of memory");
#pragma omp parallel
    for (uint64_t start = first, round = 0; start < end; start += tokens, round++) {
        uint64_t count = end - start < tokens ? end - start : tokens, *own = results + round % 2 * tokens;
#pragma omp for schedule(runtime)
        for (uint64_t i = 0; i < count; i++) own[i] = toil(start + i, mean_steps);
#pragma omp master
        for (uint64_t i = 0; i < count; i++) checksum = add_to_checksum(checksum, own[i]);
    }
    return checksum;
}
