/* What is known of a machine. */
#ifndef SPAR_PLATFORM_PLATFORM_H
#define SPAR_PLATFORM_PLATFORM_H

#include <stdio.h>

#include "assumptions/values.h"

enum { MOST_USERS_NAMES = 64 };

struct fact {
    struct key key; /* empty unless it was stated itself */
    struct value value;
    int line; /* of the file that has set it, or 0 */
};

/* Starts zeroed, with nothing known. */
struct platform {
    int users_names;
    struct fact facts[USERS_NAME + MOST_USERS_NAMES]; /* by name, and then the user's */
};

/* Null for a user's name that is not there. */
const struct fact *find_fact(const struct platform *platform, const struct key *key);

/* Also sets the words that the value sets.  Fails if the platform has something else for any of them. */
bool add_fact(struct platform *platform, const struct key *key, const struct value *value, int line,
              struct complaint *complaint);

/* A file's value; else the detected one, unless the file has made that meaningless. */
const struct fact *overridden_fact(const struct platform *file, const struct platform *detected, const struct key *key);

/* Gives a known maker's accelerators their native back end, unless they have one. */
void add_native_backend(struct platform *platform);

#endif
