#include "stream/deferred-effects.h"

#include <errno.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "stream/speculation.h"
#include "summaries/outside.h"

static struct span_queue *queue_of(struct run *run) {
    struct span_queue **queue = &run->speculation.deferring_items;
    if (!*queue) {
        *queue = malloc(sizeof **queue);
        if (!*queue)
            fatal("out of memory");
        queue_init(*queue);
    }
    return *queue;
}

void spar_item_defers_effects(struct spar_cursor *cursor, unsigned is_seen) {
    struct call *call = (struct call *)((char *)cursor - offsetof(struct call, cursor));
    struct run *run = call->run;
    if (!run->has_helpers || (!is_seen && !outside_effects_of(run->stream->assumptions)->changes_files))
        return;
    int saved_errno = errno;
    uint64_t item = item_in_hand(call);
    lock_acquire(&run->lock);
    struct span_queue *queue = queue_of(run);
    while (queue->length && queue->spans[0].first + queue->spans[0].count <= run->retired)
        queue_take(queue, 0, queue->spans[0].count);
    queue_add(queue, (struct span){.first = item, .slot = (unsigned)item, .count = 1});
    run->speculation.deferring_end = MAX(run->speculation.deferring_end, item + 1);
    lock_release(&run->lock);
    errno = saved_errno;
}

/* One more than the newest such item before the call's; or 0. */
static uint64_t end_of_earlier(struct call *call) {
    struct run *run = call->run;
    uint64_t item = item_in_hand(call), end = 0;
    lock_acquire(&run->lock);
    const struct span_queue *queue = run->speculation.deferring_items;
    for (unsigned i = 0; i < queue->length && queue->spans[i].first < item; i++)
        end = MIN(queue->spans[i].first + queue->spans[i].count, item);
    lock_release(&run->lock);
    return end;
}

void await_deferred_effects(void) {
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        struct run *run = call->run;
        uint64_t end = run->speculation.deferring_end;
        if (!end || end <= __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE) || holds_lock())
            continue;
        if (wait_for_items(call, end_of_earlier(call), WAIT_FOR_BRANCH, FOREVER) == TURN_NEVER_COMES)
            abandon_from_call();
    }
}

uint64_t first_deferring_item(const struct run *run) {
    const struct span_queue *queue = run->speculation.deferring_items;
    for (unsigned i = 0; queue && i < queue->length; i++)
        if (queue->spans[i].first + queue->spans[i].count > run->retired)
            return MAX(queue->spans[i].first, run->retired);
    return NO_ITEM;
}

void deferred_effects_end(struct run *run) {
    if (run->speculation.deferring_items)
        queue_release(run->speculation.deferring_items);
    free(run->speculation.deferring_items);
    run->speculation.deferring_items = NULL;
}
