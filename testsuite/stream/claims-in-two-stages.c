/* Two stages update rows that may come twice.  The second's place may depend on the first's result. */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 120, ROWS = 7 };

struct account {
    unsigned balance;
};

static unsigned cells[ROWS][2];
unsigned *rows[ITEMS];
static struct account accounts[ITEMS], *owners[ITEMS];

__attribute__((spar_stage)) static unsigned stir(unsigned x, unsigned *row) {
    unsigned next[2] = {row[1] * 31 + x, row[0] + 1};
    usleep(x * 37 % 200);
    memcpy(row, next, sizeof next);
    return next[0];
}

__attribute__((spar_stage)) static unsigned pay(unsigned x, struct account *to) {
    unsigned balance = to->balance * 7 + x;
    usleep(x % 100);
    return to->balance = balance;
}

int main(void) {
    for (int i = 0; i < ITEMS; i++) {
        rows[i] = cells[i * i % ROWS];
        owners[i] = &accounts[i / 2];
    }
    unsigned total = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        unsigned x = stir(i, rows[i]);
        total = total * 3 + x;
        x = pay(x, owners[total % ITEMS]);
        printf("%u\n", x);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        unsigned x;
        sscanf("5", "%u", &x);
        x = stir(x + i, rows[i]);
        x = stir(x, rows[i]);
        printf("%u\n", x);
    }
}
