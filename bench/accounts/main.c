/* Each item updates one account.  The result depends on the order of each account's updates, but not on their cost. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdlib.h>

#include "../timer.h"
#include "count.h"

__attribute__((spar_stage)) static void update(uint64_t *balance, uint64_t amount, uint64_t steps) {
    uint64_t chain = *balance | 1;
    while (steps--) chain *= chain + 2;
    *balance = chain == 0 ? 0 : *balance * 31 + amount; /* it stays odd, which the compiler cannot tell */
}

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5)
        errx(EXIT_FAILURE, "usage: %s ITEMS KEYS STEPS [proven]; 0 keys give each item its own", argv[0]);
    uint64_t items = parse_count(argv[1]), keys = strtoull(argv[2], NULL, 10), steps = parse_count(argv[3]), seed = 1;
    uint64_t *balances = malloc((keys + items) * sizeof *balances);
    uint32_t *accounts = malloc(items * sizeof *accounts);
    if (!balances || !accounts) errx(EXIT_FAILURE, "out of memory");
    for (uint64_t i = 0; i < keys + items; i++) balances[i] = i;
    for (uint64_t i = 0; i < items; i++) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        accounts[i] = keys ? (seed >> 33) % keys : i;
    }
    long long start = nanoseconds();
    if (argc == 5) {
#pragma spar stream
        for (uint64_t i = 0; i < items; i++) update(&balances[i], i, steps);
    } else {
#pragma spar stream
        for (uint64_t i = 0; i < items; i++) update(&balances[accounts[i]], i, steps);
    }
    report_time_since(start);
    uint64_t checksum = 0;
    for (uint64_t i = 0; i < keys + items; i++) checksum = checksum * 31 + balances[i];
    printf("%" PRIu64 "\n", checksum);
    free(accounts);
    free(balances);
}
