/* An item is speculative while an earlier one may still leave the loop.  interpose/items/ catches what such an item does
   outside the process, and has it logged (input-log.h), made undoable or deferred (journal.h), or made to wait. */
#ifndef SPAR_STREAM_SPECULATION_H
#define SPAR_STREAM_SPECULATION_H

#include "stream/turn.h"

/* The source is 0. */
static inline unsigned part_number(const struct call *call) {
    return call == &call->run->source ? 0 : call->part + 1;
}

static inline bool is_in_serial_part(const struct call *call) {
    return call == &call->run->source || call->run->stream->parts[call->part].serial;
}

/* Whether the call's items may be ahead of one that leaves the loop. */
bool may_speculate(const struct call *call);

/* The same for any run of the stream.  The source is part 0. */
bool part_may_speculate(const struct spar_stream *stream, unsigned part);

/* The innermost of this thread's calls whose item is speculative now; or null.  First commits what the item has
   deferred in the streams in which it no longer is. */
struct call *speculative_call(void);

/* Whether what the call prints must come after what earlier items do; and whether it tests that printing succeeds. */
static inline bool orders_output(const struct call *call) {
    return call->run->has_helpers && call->run->speculation.output.ordered_parts & SPAR_PART_BIT(part_number(call));
}

bool checks_output(const struct call *call);

/* The parts that print beside another part, or for several items at once. */
uint64_t parts_that_order_output(const struct spar_stream *stream);
uint64_t parts_that_check_output(const struct spar_stream *stream);

/* Carries out what the call's item has put off.  Its turn has come. */
void commit_item(struct call *call);

/* The same after a call of the sink, for its items and for the next one. */
void speculation_pass(struct call *sink);

/* Comes before what cannot be undone.  Waits until the item of `call` is not speculative in that stream, or abandons it.
   False if it must not wait; unless a signal's handler asks, what the item has done then stays, whatever happens. */
bool await_certainty(struct call *call, const char *reason);

/* The same with another way to abandon it than abandon_from_call. */
bool wait_or_abandon(struct call *call, const char *reason, void (*abandon)(void));

/* The earliest item that comes to a static must give it its value.  False if this thread's item is not needed. */
bool wait_for_first_use(void);

/* Whether an earlier item's jump or exception may yet show what the call's item does. */
bool may_be_undone(const struct call *call);

/* The same for every stream. */
void before_irreversible(const char *reason);

/* The same before the process ends, or becomes another program: also undoes the later items. */
void before_process_ends(const char *reason);

/* An earlier item may need a lock that this one holds, so it must not wait.  The first counts those that
   held-locks.h does not follow; `change` is 1 or -1. */
void count_lock(struct call *call, int change);
bool holds_lock(void);

/* Whether items must not overlap, since no hook would see what they do.  One line on stderr says why, once. */
bool hides_speculation(const struct spar_stream *stream);

/* Notes what would catch an exception from the run.  Returns whether items must not overlap for that, and then says so, once. */
bool look_for_handlers(struct run *run);

/* Whether an earlier item may yet fail, and a handler see what the call's item has done. */
bool precedes_failure(const struct call *call);

/* On the caller, before the first item.  `enclosing` is the catcher of the item that runs the stream, or null. */
void speculation_begin(struct run *run, const struct exit_catcher *enclosing);

/* Once no call is running: undoes the items behind the one that leaves, and commits the others.  Input is left alone if
   the source is still at work. */
void speculation_end(struct run *run);

#endif
