#ifndef TICKETS_H
#define TICKETS_H

#include <spar.h>
#include <stdio.h>

struct office {
    unsigned char *stamps;
    FILE *log;
};

struct ticket {
    int zones, punches;
    const char *holder;
    struct office *office;
    union {
        long number;
        void *key;
    } serial;
    void *receipt;
};

SPAR_STAGE int surcharge(const struct ticket *ticket);
SPAR_STAGE struct ticket issue(int zones);

#endif
