/* Times a stream whose stage only sleeps, so that many ranks fit on few cores. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>

#include "../timer.h"
#include "count.h"

enum { WARM_UP_ITEMS = 64 };

__attribute__((spar_stage)) static uint64_t doze(uint64_t item, int microseconds) {
    struct timespec length = {microseconds / 1000000, microseconds % 1000000 * 1000L};
    nanosleep(&length, NULL);
    return item ^ item >> 7;
}

static uint64_t run_stream(int items, int microseconds) {
    uint64_t checksum = 0;
#pragma spar stream
    for (int i = 0; i < items; i++) checksum = checksum * 31 + doze(i, microseconds);
    return checksum;
}

int main(int argc, char **argv) {
    if (argc != 3) errx(EXIT_FAILURE, "usage: %s ITEMS MICROSECONDS", argv[0]);
    int items = parse_count(argv[1]), microseconds = parse_count(argv[2]);
    run_stream(WARM_UP_ITEMS, microseconds);
    long long start = nanoseconds();
    uint64_t checksum = run_stream(items, microseconds);
    report_time_since(start);
    printf("%" PRIu64 "\n", checksum);
}
