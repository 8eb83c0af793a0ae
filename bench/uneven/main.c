#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>

#include "../timer.h"
#include "count.h"
#include "uneven.h"

int main(int argc, char **argv) {
    if (argc != 4) errx(EXIT_FAILURE, "usage: %s STREAMS ITEMS MEAN_STEPS", argv[0]);
    uint64_t streams = parse_count(argv[1]), items = parse_count(argv[2]), steps = parse_count(argv[3]), checksum = 0;
    long long start = nanoseconds();
    for (uint64_t i = 0; i < streams; i++) checksum = run_stream(i * items, (i + 1) * items, steps, checksum);
    report_time_since(start);
    printf("%" PRIu64 "\n", checksum);
}
