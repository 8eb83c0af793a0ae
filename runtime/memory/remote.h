/* What a thread's distributed loops have left on other ranks, as far as the host's accesses need to know.  */
#ifndef SPAR_MEMORY_REMOTE_H
#define SPAR_MEMORY_REMOTE_H

#include "memory/coherence.h"

struct remote_copies {
    state_map states; /* ON_BOTH if some rank may have a copy, CHANGED if the host lacks the bytes */
    size_t misses;    /* since the last loop */
    void (*take)(struct byte_range range, enum spar_host_use use);
    void (*take_unguarded)(enum spar_host_use use); /* all but the blocks of spar_host_guards_block */
    void (*wait)(void);
};

/* Null while the thread has none.  */
extern _Thread_local struct remote_copies *own_remote_copies;

static inline bool has_data_elsewhere(void) {
    return own_remote_copies || table_is_in_use(own_table);
}

/* The two halves of spar_host_access, for exactly this range.  */
void take_from_ranks(struct byte_range range, enum spar_host_use use);
void take_from_device(struct byte_range range, enum spar_host_use use);

#endif
