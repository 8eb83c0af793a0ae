#include "tickets.h"
#include "common.h"

int surcharge(const struct ticket *ticket) {
    observe_remote();
    return ticket->zones + ticket->holder[0];
}

struct ticket issue(int zones) {
    struct ticket ticket = {0};
    ticket.receipt = NEW(int, 7 * zones);
    return ticket;
}
