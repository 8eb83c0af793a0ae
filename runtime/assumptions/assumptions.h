/* What a variant assumes of the platform, and how two variants' assumptions compare. */
#ifndef SPAR_ASSUMPTIONS_ASSUMPTIONS_H
#define SPAR_ASSUMPTIONS_ASSUMPTIONS_H

#include "assumptions/values.h"

enum { MOST_ASSUMPTIONS = 32 };

enum relation { IS_EQUAL, IS_AT_LEAST, IS_AT_MOST };

struct assumption {
    struct key key;
    enum relation relation;
    struct value value;
};

struct assumptions {
    int count;
    struct assumption items[MOST_ASSUMPTIONS];
};

/* Also refuses assumptions that no platform could meet together. */
bool parse_assumptions(const char *text, struct assumptions *result, struct complaint *complaint);

const char *sign_of(enum relation relation);

/* Whether it is true of a platform on which its name has this value. */
bool holds_for(const struct assumption *assumption, const struct value *value);

/* Whether every platform that fits the first fits the second. */
bool implies(const struct assumptions *first, const struct assumptions *second);

/* Returns the index of an assumption with which the last cannot hold, or -1. */
int find_contradiction(const struct assumptions *assumptions);

#endif
