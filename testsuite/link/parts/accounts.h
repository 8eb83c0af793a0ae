/* Jobs that share a given number of accounts. */
#include "contexts.h"
#include <stdio.h>

enum { JOBS = 60 };

static struct account accounts[JOBS];
static struct owner owners[JOBS];
static struct job all[JOBS];

static void share_accounts(int count) {
    for (int i = 0; i < JOBS; i++) {
        accounts[i].balance = 0;
        owners[i].account = &accounts[i % count];
        all[i].owner = &owners[i];
    }
}

static void print_accounts(const char *title) {
    unsigned digest = 0;
    for (int i = 0; i < JOBS; i++) digest = digest * 31 + accounts[i].balance;
    printf("%s %u\n", title, digest);
}

#define RUN(function, count)                                                                                           \
    share_accounts(count);                                                                                             \
    function(all);                                                                                                     \
    print_accounts(#function);

#define PRAGMA(text) _Pragma(#text)
