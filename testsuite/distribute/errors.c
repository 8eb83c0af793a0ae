/* { dg-options "-O2 -fspar-backend=mpi" } */
#include <stdlib.h>

struct node {
    struct node *next;
};

int unseen(int);

void scatter(int n, int out[n], const int place[n], const unsigned char small[n], int (*rows)[256]) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[place[i]] = i; /* { dg-error "cannot work out the owner of this write to .out." } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[small[i]] = 1; /* { dg-error "owner of this write to .out." } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) rows[i][small[i]] = 1;
}

void gather(int n, int *out, const int *place, const int *from) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = from[place[i]]; /* { dg-error "which elements of .from." } */
}

void addresses(int n, struct node *nodes, long *out, const long *end) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) nodes[i].next = &nodes[i + 1]; /* { dg-error "cannot store a pointer" } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = (long)&nodes[i]; /* { dg-error "cannot turn a pointer into a number" } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = end - &out[i]; /* { dg-error "pointers from different variables" } */
}

void calls(int n, int *out, int (*function)(int), _Atomic int *count) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = unseen(i); /* { dg-error "cannot call unseen" } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = function(i); /* { dg-error "cannot call through a pointer" } */
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) ++*count; /* { dg-error "cannot use atomic operations" } */
}
