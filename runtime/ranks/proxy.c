#include "ranks/proxy.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "spar/limits.h"
#include "stream/journal.h"
#include "stream/speculation.h"
#include "stream/stragglers.h"
#include "stream/output-log.h"

/* The pool's threads, and the serving thread. */
enum { MOST_CALLS = SPAR_MOST_WORKERS + 1 };

static struct run proxy;
static struct call calls[MOST_CALLS];
static atomic_uint call_count;

void proxy_begin(const struct spar_stream *stream, void *context, turn_waiter *await_turn, output_sender *send_output) {
    output_log_release(&proxy);
    free(proxy.part_states);
    size_t bytes = stream->part_count * sizeof *proxy.part_states;
    /* With this stride, a call's item_of_first_slot is the number of the item in hand. */
    proxy = (struct run){.stream = stream,
                         .has_handler = true,
                         .context = context,
                         .await_remote_turn = await_turn,
                         .send_output = send_output,
                         .limits = {.worker_slots = MOST_CALLS, .most_window = MOST_CALLS},
                         .part_states = aligned_alloc(_Alignof(struct part_state), bytes),
                         .worker_slots = calls,
                         .stride = SIZE_MAX,
                         .has_helpers = true,
                         .leaving.item = NO_ITEM};
    if (!proxy.part_states)
        fatal("out of memory");
    memset(proxy.part_states, 0, bytes);
    if (await_turn)
        speculation_begin(&proxy, NULL);
}

void proxy_learn(struct turn_news news) {
    if (!proxy.await_remote_turn || (news.oldest_item <= proxy.retired && news.leaving_item >= proxy.leaving.item))
        return;
    lock_acquire(&proxy.lock);
    __atomic_store_n(&proxy.leaving.item, MIN(proxy.leaving.item, news.leaving_item), __ATOMIC_RELEASE);
    __atomic_store_n(&proxy.retired, MAX(proxy.retired, news.oldest_item), __ATOMIC_RELEASE);
    proxy.leaving.part = is_leaving(&proxy);
    wake_waiting_items(&proxy);
    lock_release(&proxy.lock);
    if (proxy.speculation.journal.bytes)
        journal_commit(&proxy, proxy.retired);
}

void proxy_interrupt_stragglers(void) {
    if (!is_leaving(&proxy))
        return;
    lock_acquire(&proxy.lock);
    proxy.worker_slots_used = call_count;
    interrupt_stragglers(&proxy, now_nanoseconds());
    lock_release(&proxy.lock);
}

void proxy_end(void) {
    bool is_open = proxy.await_remote_turn && proxy.source_state != SOURCE_ENDED;
    proxy.source_state = SOURCE_ENDED;
    if (is_open)
        speculation_end(&proxy);
}

struct call *proxy_add_call(void) {
    assert(call_count < MOST_CALLS);
    calls[call_count].run = &proxy;
    return &calls[call_count++];
}

void proxy_begin_call(struct call *call, const struct batch *batch) {
    lock_acquire(&proxy.lock);
    call->part = (unsigned)batch->ticket.part;
    call->span = batch->ticket.span;
    call->thread = pthread_self();
    proxy.part_states[call->part].meter = (struct meter){.nanoseconds = (float)batch->expected, .items = 1};
    lock_release(&proxy.lock);
}

void proxy_end_call(struct call *call) {
    lock_acquire(&proxy.lock);
    call->span.count = 0;
    lock_release(&proxy.lock);
}

enum turn proxy_turn(uint64_t item) {
    if (__atomic_load_n(&proxy.leaving.item, __ATOMIC_ACQUIRE) < item)
        return TURN_NEVER_COMES;
    return __atomic_load_n(&proxy.retired, __ATOMIC_ACQUIRE) >= item ? TURN_HAS_COME : TURN_PENDING;
}

enum turn proxy_await_turn(uint64_t item, int64_t nanoseconds) {
    int64_t start = now_nanoseconds(), left = nanoseconds;
    lock_acquire(&proxy.lock);
    proxy.turns.waiting++;
    while (proxy_turn(item) == TURN_PENDING && left) {
        unsigned progress = proxy.turns.progress;
        lock_release(&proxy.lock);
        sleep_while_equal(&proxy.turns.progress, progress, left);
        if (left != FOREVER)
            left = MAX(nanoseconds - (now_nanoseconds() - start), 0);
        lock_acquire(&proxy.lock);
    }
    proxy.turns.waiting--;
    lock_release(&proxy.lock);
    return proxy_turn(item);
}
