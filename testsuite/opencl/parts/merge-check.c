#include <stdlib.h>

#include "memory/merge.h"

enum { LONGEST = 200 };

int main(void) {
    unsigned char host[LONGEST], others[LONGEST], before[LONGEST], after[LONGEST];
    for (int round = 0; round < 50 * LONGEST; round++) {
        int size = round % LONGEST, percent_changed = rand() % 120 - 10;
        for (int i = 0; i < LONGEST; i++) {
            host[i] = others[i] = rand();
            before[i] = rand();
            after[i] = before[i] ^ (rand() % 100 < percent_changed) << rand() % 8;
        }
        merge_changes(host, before, after, size);
        for (int i = 0; i < LONGEST; i++)
            if (host[i] != (i < size && before[i] != after[i] ? after[i] : others[i])) return 1;
    }
}
