/* How items move: from the source's slots through each part's queue and back to the free slots.
   All but call_run need the run's lock, unless the run is in lockstep and so has no other thread. */
#ifndef SPAR_STREAM_FLOW_H
#define SPAR_STREAM_FLOW_H

#include "stream/run.h"

/* Whether the window has enough room to make the source worth resuming. */
bool source_has_room(const struct run *run);

/* Gives the source its next slots. */
void source_resume(struct run *run, int64_t now);

/* Queues what the source has published, and takes back the rest of its slots. */
void source_pause(struct run *run, int64_t now);

/* The same when it has returned. */
void source_end(struct run *run, int outcome, int64_t now);

/* How many more calls of a part its limits allow here. */
unsigned vacancies(const struct run *run, const struct spar_part *part);

/* How many items at the head of a part's queue may enter it now. */
unsigned ready_items(const struct run *run, unsigned index, bool patient);

/* How many calls could start now.  With `patient`, a few new items wait for more to join them. */
unsigned startable_calls(const struct run *run, bool patient);

/* What call_start may choose. */
enum { TAKE_PATIENTLY = 1, TAKE_ONE_ITEM = 2, TAKE_SERIAL_ONLY = 4 };

/* Starts a call on the work that is furthest downstream.  False if there is none. */
bool call_start(struct run *run, struct call *worker, unsigned how, int64_t now);
/* Starts a call on the oldest item, past the limits on calls.  False unless that item is queued. */
bool oldest_item_is_queued(const struct run *run);
bool call_start_oldest(struct run *run, struct call *worker, int64_t now);

int call_run(const struct run *run, struct call *worker);
void call_finish(struct run *run, struct call *worker, int outcome, int64_t now);

/* Queues the items that a call of a part or of the source has finished so far. */
void call_pass_on(struct run *run, struct call *call);

/* Lets another thread take the worker's place that a serial call has kept, if it has. */
void call_give_up_place(struct run *run, struct call *call);

/* Makes a call return after the item in hand. */
void call_cut_short(struct call *call);

/* Queues again the items behind the one in hand, if other calls could take them.  The call has been cut short. */
void call_take_back(struct run *run, struct call *call);

/* Lets go of all other items of a call that stands still: the finished ones, and those that other calls could take. */
void call_keep_item_in_hand(struct run *run, struct call *call);

/* The first item that has not passed the sink. */
uint64_t oldest_item(const struct run *run);

/* Takes ready items of a part for the remote executor, and queues them again: the first `done` for the next part.
   Unless the outcome is SPAR_DONE, the one after those leaves the loop. */
struct span send_items(struct run *run, unsigned part, unsigned count);
void return_items(struct run *run, unsigned part, struct span items, unsigned done, int outcome,
                  const struct exit_call *exit);

/* Whether items are away that only the caller can take back. */
bool must_await_executor(const struct run *run);

/* Records that `item` leaves the loop in `part` (the source is 0), unless an earlier one does. */
void item_leaves(struct run *run, struct span item, unsigned part, int outcome, const struct exit_call *exit);

/* Whether an item leaves, all earlier ones are done, and no part is running. */
bool is_drained(const struct run *run);

#endif
