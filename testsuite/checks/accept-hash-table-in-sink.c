/* { dg-do compile } */
#include "parts/stages.h"

struct e {
    struct e *next;
    char *k;
    int n;
};
static struct e *T[99];

static void add(char *k, int h) {
    struct e *e;
    for (e = T[h]; e; e = e->next)
        if (!strcmp(e->k, k)) {
            e->n++;
            free(k);
            return;
        }
    e = malloc(sizeof *e);
    e->k = k;
    e->n = 1;
    e->next = T[h];
    T[h] = e;
}

void run(void) {
    char b[99];
#pragma spar stream
    while (scanf("%98s", b) == 1) {
        char *k = strdup(b);
        capitalise(k);
        add(k, measure(k));
    }
}
