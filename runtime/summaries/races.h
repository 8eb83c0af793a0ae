/* Settles what a region assumed of the code that its compiler could not see. */
#ifndef SPAR_SUMMARIES_RACES_H
#define SPAR_SUMMARIES_RACES_H

#include "summaries/outside.h"

struct source_line {
    const char *file;
    int number;
};

/* One of two accesses that race.  Its strings live as long as the program's notes. */
struct race_side {
    struct source_line line, call; /* of the access, and of the region's statement that leads to it */
    const char *part;              /* as in "the sink" */
    const char *verb;              /* as in "writes" */
    const char *library;           /* the library function that makes the access; or null */
    const char *entry;             /* the first function in another file on the way there; or null */
    bool is_guess;                 /* no summary shows it, but a prototype allows it */
};

enum region_kind { REGION_STREAM, REGION_LOOP, REGION_NODE };

struct race {
    enum region_kind kind;
    struct source_line region;
    char memory[256]; /* as in "what 'reader' points to" */
    struct race_side write, other;
    bool is_in_one_part; /* so it is gone if that part is serial */
    bool is_in_global;
    const char *variable; /* that is the memory itself, and that a clause on the region could name; or null */
};

struct verdict {
    LIST_OF(struct race) races; /* one for each variable or block; the caller frees `items` */
};

/* Several regions are the nodes of one graph.  While linking, what a shared library defines is taken to do nothing. */
struct verdict settle_regions(struct program *program, struct body *const *regions, size_t count, bool is_linking);

/* Finds the guesses that are refilled, and the parts that test whether they have printed, to a FILE that is not the item's own.  If the compiler has cut the
   stream, a race is no error: this adds its parts to those that are serial or wait. */
void judge_parts(struct program *program, struct body *region, struct outside_effects *effects);

#endif
