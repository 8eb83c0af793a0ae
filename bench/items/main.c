#include <inttypes.h>
#include <stdio.h>

#include "count.h"
#include "items.h"

int main(int argc, char **argv) {
    if (argc != 2) errx(EXIT_FAILURE, "usage: %s ITEMS", argv[0]);
    uint64_t count = parse_count(argv[1]), checksum = 0;
#pragma spar stream
    for (uint64_t i = 0; i < count; i++) {
        uint64_t item = scramble(i);
        checksum = add_to_checksum(checksum, item);
    }
    printf("%" PRIu64 "\n", checksum);
}
