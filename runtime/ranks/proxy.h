/* On a serving rank, a stand-in for the root's run.  The hooks and the journal of stream/ ask it whether an item is
   speculative, just as they ask a real run, and it answers from the root's latest news. */
#ifndef SPAR_RANKS_PROXY_H
#define SPAR_RANKS_PROXY_H

#include "ranks/protocol.h"
#include "stream/turn.h"

/* The serving thread calls these four.  `await_turn` takes the place of wait_for_items. */
void proxy_begin(const struct spar_stream *stream, void *context, turn_waiter *await_turn, output_sender *send_output);
void proxy_learn(struct turn_news news);

/* See stream/stragglers.h. */
void proxy_interrupt_stragglers(void);

/* Undoes what the items behind the one that leaves have done outside the process, and commits the rest. */
void proxy_end(void);

/* A call for one more worker.  It serves in later runs too. */
struct call *proxy_add_call(void);

/* Around a batch, on the worker. */
void proxy_begin_call(struct call *call, const struct batch *batch);
void proxy_end_call(struct call *call);

enum turn proxy_turn(uint64_t item);

/* Waits for at most `nanoseconds`, or FOREVER. */
enum turn proxy_await_turn(uint64_t item, int64_t nanoseconds);

#endif
