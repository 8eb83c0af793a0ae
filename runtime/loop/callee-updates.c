#include "loop/callee-updates.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "summaries/loaded.h"

static struct spar_byte_range *read_summaries(const struct spar_updates *updates) {
    struct spar_byte_range *updated = calloc(updates->callee_count, sizeof *updated);
    if (!updated)
        fatal("out of memory");
    for (int64_t i = 0; i < updates->callee_count; i++) {
        struct spar_callee_reach reach = updates->callees[i];
        find_loaded_reach(&reach);
        if (reach.read.low < reach.read.high && reach.read.low < reach.written.high &&
            reach.written.low < reach.read.high)
            updated[i] = reach.written;
    }
    return updated;
}

const struct spar_byte_range *updated_by_callees(const struct spar_updates *updates) {
    if (updates->callee_count == 0)
        return NULL;
    void *known = __atomic_load_n(updates->callee_state, __ATOMIC_ACQUIRE);
    if (!known) {
        struct spar_byte_range *found = read_summaries(updates);
        announce_release(updates->callee_state);
        if (__atomic_compare_exchange_n(updates->callee_state, &known, found, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return found;
        free(found);
    }
    announce_acquire(updates->callee_state);
    return known;
}

bool some_callee_updates(const struct spar_updates *updates) {
    const struct spar_byte_range *updated = updated_by_callees(updates);
    for (int64_t i = 0; i < updates->callee_count; i++)
        if (updated[i].low < updated[i].high)
            return true;
    return false;
}
