/* Times an ordered stream of empty items: 16 bytes go to the stage, and 16 come back. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>

#include "../timer.h"
#include "count.h"

enum { WARM_UP_ITEMS = 10000 };

struct pair {
    uint64_t first, second;
};

__attribute__((spar_stage)) static struct pair mix(struct pair pair) {
    return (struct pair){pair.first ^ pair.second >> 7, pair.first + pair.second};
}

static uint64_t run_stream(uint64_t items) {
    uint64_t checksum = 0;
#pragma spar stream
    for (uint64_t i = 0; i < items; i++) {
        struct pair task = {i, 3 * i};
        struct pair result = mix(task);
        checksum = checksum * 31 + (result.first ^ result.second);
    }
    return checksum;
}

int main(int argc, char **argv) {
    if (argc != 2) errx(EXIT_FAILURE, "usage: %s ITEMS", argv[0]);
    int items = parse_count(argv[1]);
    run_stream(WARM_UP_ITEMS);
    long long start = nanoseconds();
    uint64_t checksum = run_stream(items);
    report_time_since(start);
    printf("%" PRIu64 "\n", checksum);
}
