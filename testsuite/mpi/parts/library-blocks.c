#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "observe.h"

/* Thirty blocks that are never freed would be over the limit. */
enum { BLOCK_BYTES = 1 << 20, BLOCKS = 180, MOST_MB = 25 };

__attribute__((malloc)) void *allocate(int way, size_t size);
long allocated_mb(void);

struct block {
    size_t size;
    unsigned char *data __attribute__((spar_len("size")));
};

__attribute__((spar_stage)) static struct block make(int number) {
    observe_remote();
    observe_expect(allocated_mb() < MOST_MB, "the rank frees the library's blocks");
    struct block made = {BLOCK_BYTES, allocate(number, BLOCK_BYTES)};
    memset(made.data, number, made.size);
    return made;
}

int main(void) {
    long sum = 0;
#pragma spar stream workers(1) window(2)
    for (int i = 0; i < BLOCKS; i++) {
        struct block made = make(i);
        sum += made.data[made.size - 1];
        free(made.data);
    }
    printf("%ld\n", sum);
}
