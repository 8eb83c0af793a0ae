#include "uneven.h"

uint64_t run_stream(uint64_t first, uint64_t end, uint64_t mean_steps, uint64_t checksum) {
#pragma spar stream
    for (uint64_t i = first; i < end; i++) checksum = add_to_checksum(checksum, toil(i, mean_steps));
    return checksum;
}
