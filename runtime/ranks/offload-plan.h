/* What the root knows of one stream from run to run: which parts may travel, given all the program's files, with which
   globals, and at what cost. */
#ifndef SPAR_RANKS_OFFLOAD_PLAN_H
#define SPAR_RANKS_OFFLOAD_PLAN_H

#include <stdbool.h>

#include "core/lists.h"
#include "core/map.h"
#include "ranks/surroundings.h"
#include "spar/abi-ranks.h"

struct stage_plan {
    bool is_exact;        /* see marshal/patches.h */
    bool state_is_unsafe; /* another file or item may write it, so all live variables go with each item */
    bool has_own_context;
    need_set needs;
    float cost;          /* of an item, in nanoseconds, when a run last measured it */
    float shipping;      /* what an item costs the root if it travels */
    float receiving;     /* the share of that which taking it back has */
    float bytes;         /* of an item as it goes */
    int64_t next_sample; /* when to try shipping again, if it does not pay */
};

/* Of a function's static that travels. */
struct guard {
    const struct spar_symbol *symbol;
    unsigned part; /* the first that names it */
};

struct offload_plan {
    unsigned files, cluster; /* their generations */
    bool any_travels, writes_state, makes_claims;
    bool replaces_constants; /* see ranks/constants.h */
    need_set needs;          /* of the parts that travel */
    bool *travels;           /* by part */
    struct stage_plan *stages;
    struct map uses;
    LIST_OF(const struct spar_symbol *) globals;
    LIST_OF(struct guard) guards;
    bool has_explained_guard;
    int64_t opening; /* what it last cost to pack the state */
    struct offload_plan *older;
};

struct offload_plan *offload_plan_of(const struct spar_offload *offload, bool makes_claims);

/* Whether a live variable is sent once for the run, rather than with each item. */
bool is_state_variable(const struct stage_plan *plan, const struct spar_live_variable *variable);

/* Whether the state should have what the first item's variable leads to. */
bool is_sampled_variable(const struct offload_plan *offload_plan, const struct stage_plan *plan,
                         const struct spar_live_variable *variable);

/* A static has its first use on the root, as in the sequential program.  Until then the state cannot go.  Null if none waits. */
const struct guard *find_unset_guard(const struct offload_plan *offload_plan);

/* After a run: tells the user if that has kept all of it on the root. */
void explain_unset_guard(struct offload_plan *offload_plan, const struct spar_offload *offload);

/* Tells the user that `name` and the reason, which is the rest of a sentence about it, are why. */
void keep_on_root(struct offload_plan *offload_plan, const struct spar_offload *offload, unsigned part,
                  const char *reason, const char *name);

#endif
