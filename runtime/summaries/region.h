/* A region's accesses, each with the part that makes it. */
#ifndef SPAR_SUMMARIES_REGION_H
#define SPAR_SUMMARIES_REGION_H

#include "summaries/frame.h"
#include "summaries/races.h"

struct part {
    const char *name;
    bool is_serial;
};

struct region {
    const struct operation *heading; /* its OP_REGION */
    LIST_OF(struct part) parts;      /* the source first; the epilogue, which runs alone, is not among them */
    struct frame frame;
    struct summary summary;
    struct map shared; /* the objects that a `shared` clause vouches for */
};

struct use {
    const struct access *access;
    const struct region *region;
    unsigned part; /* from 0 */
};

/* messages.c */
void describe_race(const struct use *write, const struct use *other, struct race *race);

#endif
