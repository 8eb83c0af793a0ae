/* The driver tries each peer with several values of PEER_* variables. */
#ifndef TUNING_H
#define TUNING_H

#include "count.h"

static inline int tuned(const char *variable, int otherwise) {
    const char *value = getenv(variable);
    return value ? parse_count(value) : otherwise;
}

#endif
