/* An item's turn has come when every earlier item has passed the sink, in its own stream and in those around it.
   From then on nothing can undo the item.  Code that an item calls uses these functions, with no lock held. */
#ifndef SPAR_STREAM_TURN_H
#define SPAR_STREAM_TURN_H

#include "stream/abandonment.h"
#include "stream/run.h"

/* The reasons that `eager` does not lift. */
extern const char WAIT_FOR_DESCRIPTORS[], WAIT_FOR_MEMORY[], WAIT_FOR_BRANCH[], WAIT_FOR_OUTPUT[], WAIT_FOR_STDIN[];

/* Waits for the turn of this thread's item, if it has one, or else abandons it from the call.  `reason` is a constant for
   SPAR_STATS, such as "unlink".  Keeps errno. */
void await_turn(const char *reason);

/* The same, but it returns either way, after at most `nanoseconds` for each stream.  With 0 it only looks. */
enum turn wait_for_turn(const char *reason, int64_t nanoseconds);

/* The same with no limit.  Meanwhile earlier items can take the item's locks. */
enum turn wait_without_locks(const char *reason);

/* The same in the call's own stream, until the items before number `item` are done. */
enum turn wait_for_items(struct call *call, uint64_t item, const char *reason, int64_t nanoseconds);

/* Waits until every other call in the stream has ended, or waits too. */
void await_quiet(struct call *call);

/* For an item whose turn never comes: waits until no earlier item has anything left to do. */
void await_earlier_calls(struct call *call);

/* The number of the call's item.  Only the call's own code may ask, on whichever thread. */
static inline uint64_t item_in_hand(const struct call *call) {
    const char *frame = __atomic_load_n(&call->cursor.frame, __ATOMIC_RELAXED);
    return call->item_of_first_slot + (size_t)(frame - call->run->ring) / call->run->stride;
}

/* Whether the turn is known to have come in the call's own stream.  Takes no lock. */
bool is_oldest(const struct call *call);

/* For flow.c, with the lock: an item has moved on, or leaves. */
static inline void wake_waiting_items(struct run *run) {
    if (!run->turns.waiting)
        return;
    run->turns.progress++;
    wake_sleepers(&run->turns.progress);
}

#endif
