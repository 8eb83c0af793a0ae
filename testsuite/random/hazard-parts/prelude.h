/* What every program of hazards.py starts with.  All arithmetic is unsigned, so that none is undefined. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGE __attribute__((spar_stage))

/* A loop has at most ITEMS iterations.  Its arrays `a` and `b` lie in `cells`, with room on either side. */
enum { ITEMS = 48, KEYS = 8, ROOM = 4 * ITEMS };

struct account {
    unsigned balance, visits;
};

struct node {
    struct node *next, *previous;
    struct account *owner;
    unsigned value;
};

extern unsigned cells[4 * ROOM], bins[ITEMS], scattered[ITEMS], grid[ITEMS][4], *rows[ITEMS];
extern double reals[KEYS];
extern int keys[ITEMS], permutation[ITEMS]; /* the keys may repeat; both are below ITEMS */
extern struct account accounts[ITEMS];
extern struct node nodes[ITEMS];
extern unsigned *volatile nowhere;

/* Scrambles a number, and now and then sleeps, so that later iterations overtake this one. */
__attribute__((const)) unsigned linger(unsigned x);

struct trial {
    unsigned seed;
    void (*run)(void);
};

/* Runs each in a process and a folder of its own, and prints all that it leaves behind. */
int run_trials(const struct trial *trials, int count);
void print_memory(void);
