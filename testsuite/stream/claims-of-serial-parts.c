/* What a serial part alone touches in each item holds no later item's stage back.  What a stage touches too does. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/pieces.c" } */
#include "observe.h"
#include "parts/pieces.h"
#include <stdio.h>

enum { ITEMS = 200, ACCOUNTS = 64 };

struct account {
    unsigned balance;
};

static struct account accounts[ACCOUNTS];
static struct account *payers[ITEMS], *banks[ITEMS];

__attribute__((noipa)) static void join_all(struct splitter *splitter, struct joiner *joiner) {
#pragma spar stream
    for (struct piece *piece; (piece = read_piece(splitter));) {
        decode_piece(piece);
        write_piece(joiner, piece);
    }
}

__attribute__((spar_stage)) static unsigned charge(int slot, int i, struct account *payer, unsigned factor) {
    unsigned balance = payer->balance;
    if (i < 2) observe_meet(slot, 2);
    observe_sleep(i * 37 % 200);
    payer->balance = balance * factor + i;
    return i;
}

static void print_accounts(void) {
    for (int i = 0; i < ACCOUNTS; i++) printf("%u\n", accounts[i].balance);
}

int main(void) {
    struct splitter splitter = {.left = 40};
    struct joiner joiner = {0};
    join_all(&splitter, &joiner);
    printf("%u\n", joiner.digest);

    for (int i = 0; i < ITEMS; i++) {
        payers[i] = &accounts[(i + 1) % 23];
        banks[i] = &accounts[0];
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        struct account *payer = payers[i], *bank = banks[i];
        unsigned fee = charge(1, i, payer, 7);
        bank->balance = bank->balance * 3 + fee;
    }
    print_accounts();
#pragma spar stream unordered
    for (int i = 0; i < ITEMS; i++) {
        struct account *payer = payers[i], *bank = banks[i];
        unsigned fee = charge(2, i, payer, 1);
        bank->balance += fee;
    }
    print_accounts();
}
