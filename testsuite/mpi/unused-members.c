/* A pointer that no stage loads or sets need not be able to travel, wherever the stage is defined. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/tickets.c" } */
/* { dg-output {spar: [^\n]*'receipt' cannot travel} } */
#include "parts/common.h"
#include "parts/tickets.h"

SPAR_STAGE static int fare(struct ticket *ticket) {
    observe_remote();
    ticket->punches++;
    return ticket->zones * (int)strlen(ticket->holder);
}

SPAR_STAGE static struct ticket renewed(struct ticket ticket) {
    observe_remote();
    ticket.zones++;
    return ticket;
}

int main(void) {
    unsigned char stamps[] = {3, 1, 4};
    struct office office = {stamps, stdout};
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        struct ticket ticket = {i, 0, "Ada", &office, {0}, NULL};
        int total = fare(&ticket) + surcharge(&ticket);
        struct ticket next = renewed(ticket);
        printf("%d %d %d %d\n", total, next.zones, next.punches, next.office->stamps[i % 3]);
    }
    /* Only the other file shows that this stage sets one. */
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        struct ticket ticket = issue(i);
        printf("%d\n", *(int *)ticket.receipt);
        free(ticket.receipt);
    }
}
