#include "stream/forks.h"

#include <pthread.h>

#include "core/fatal.h"
#include "stream/flow.h"
#include "stream/layout.h"
#include "stream/turn.h"
#include "stream/speculation.h"

#define EACH_CALL(call) for (struct call *call = current_call; call; call = call->run->enclosing)

/* The child of a source must find no earlier item in flight.  This is no place to abandon an item from. */
static void prepare_for_fork(void) {
    if (current_call && current_call == &current_call->run->source && !current_call->run->stream->children_stay_out)
        wait_for_turn("fork", FOREVER);
    speculative_call();
    EACH_CALL (call)
        lock_acquire(&call->run->lock);
    if (current_call)
        current_call->run->forked_catcher = exit_catcher;
}

static void unlock_runs(void) {
    EACH_CALL (call)
        lock_release(&call->run->lock);
}

static void forget_team(struct run *run) {
    run->executor = NULL;
    run->standby = NULL;
    run->watchdog = NO_WATCHDOG;
    run->helpers = run->arriving = 0;
    run->job.helpers = run->turns.relief.helpers = 0;
    run->turns.is_relieved = false;
    run->free_worker_slots = NULL;
    for (unsigned i = 1; i < run->worker_slots_used; i++)
        worker_slot_release(run, &run->worker_slots[i]);
}

/* Until it comes back to the scheduler, the child is an ordinary process, whose exits and faults wait for nothing. */
static void detach_child(void) {
    EACH_CALL (call) {
        struct run *run = call->run;
        run->lock = 0;
        run->is_forked = true;
        run->child_is_stranded =
            run->has_helpers && (call != &run->source || run->calls || oldest_item(run) != item_in_hand(call));
        call_cut_short(call);
        forget_team(run);
    }
    current_call = NULL;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(prepare_for_fork, unlock_runs, detach_child);
}

/* The plugin has put the child's way to exec or _exit into the epilogue, like any other way out. */
void resume_in_child(struct call *call, int outcome) {
    struct run *run = call->run;
    if (run->child_is_stranded && outcome > SPAR_DONE) {
        exit_catcher = NULL;
        current_call = NULL;
        run->stream->epilogue(run->context, call->cursor.frame, call == &run->source ? 0 : call->part + 1, false);
    }
    if (run->child_is_stranded)
        fatal("%s: a child of fork goes on with the loop, but the other items in flight are its parent's; fork in the "
              "source, or add window(1)",
              run->stream->where);
    run->is_forked = false;
}

void order_child(void) {
    bool waits = false;
    EACH_CALL (call)
        waits |= call != &call->run->source && call->run->stream->parts[call->part].orders_children;
    if (!waits)
        return;
    await_turn("posix_spawn");
    speculative_call();
}
