/* All that one part of a stream may do, in every file that was built for mpi.  The files must be locked. */
#ifndef SPAR_RANKS_CLOSURE_H
#define SPAR_RANKS_CLOSURE_H

#include "core/lists.h"
#include "core/map.h"
#include "ranks/files.h"
#include "ranks/surroundings.h"

/* Beside enum spar_use: a file other than the stream's names it. */
enum { USED_ELSEWHERE = 1 << 30 };

/* Starts zeroed.  Writes count only if another file makes them: the compiler has checked the stream's own. */
struct closure {
    struct map uses;
    LIST_OF(const struct spar_fact *) flows;
    LIST_OF(uint64_t) named, carried;
    LIST_OF(uint64_t) replaceable;    /* the keys that send the root's constants */
    size_t closed;                    /* how many of `named` have added their facts */
    const struct spar_symbol *absent; /* one that not every rank has loaded */
};

void close_over(struct closure *closure, const struct spar_remote_stage *stage, uint64_t file);

/* Takes in what has been named since. */
void close_again(struct closure *closure, uint64_t file);

static inline size_t uses_of(const struct closure *closure, uint64_t key) {
    return key ? map_get(&closure->uses, key, 0) : 0;
}

void add_uses(struct closure *closure, uint64_t key, size_t uses);
void add_facts(struct closure *closure, const struct spar_fact *facts, size_t count, bool is_elsewhere);

need_set needs_of(const struct closure *closure);

/* Passes uses on to the pointers that values come from, and new handles to the numbers that they go to. */
void spread_uses(struct closure *closure);
void closure_release(struct closure *closure);

/* The description of a global that says most; null for a function or a constant. */
const struct spar_symbol *describe_global(uint64_t key);

#endif
