#include "stream/stragglers.h"

#include <link.h>

#include "core/fault-handlers.h"
#include "core/registers.h"
#include "stream/catcher.h"
#include "stream/pace.h"
#include "stream/turn.h"
#include "core/loader.h"

/* One whose handler is libspar's already. */
enum { STRAGGLER_SIGNAL = SIGILL };

/* An abandoned item leaks its memory, so a call gets this long, and this many times an item's usual cost. */
enum { GRACE_NANOSECONDS = 500000000, GRACE_ITEMS = 8 };

static const char signal_mark;

static bool is_past_leaving_item(const struct run *run, const struct call *call) {
    return call->span.count && call->span.first > run->leaving.item && run->stream->parts[call->part].may_be_abandoned;
}

bool may_have_stragglers(const struct run *run) {
    if (run->is_interrupted && run->calls)
        return true;
    for (unsigned i = 0; run->leaving.part && i < run->worker_slots_used; i++)
        if (is_past_leaving_item(run, &run->worker_slots[i]))
            return true;
    return false;
}

static int find_own_code(struct dl_phdr_info *object, size_t size, void *argument) {
    (void)size;
    struct run *run = argument;
    const ElfW(Phdr) *segment = segment_at(object, (uintptr_t)run->stream->source);
    if (!segment)
        return 0;
    __atomic_store_n(&run->own_code, object->dlpi_addr + segment->p_vaddr, __ATOMIC_RELAXED);
    __atomic_store_n(&run->own_code_bytes, segment->p_memsz, __ATOMIC_RELEASE);
    return 1;
}

static void interrupt(struct run *run, const struct call *call) {
    if (!run->own_code_bytes)
        each_loaded_object(find_own_code, run);
    if (is_signal_handled(STRAGGLER_SIGNAL))
        pthread_sigqueue(call->thread, STRAGGLER_SIGNAL, (union sigval){.sival_ptr = (void *)&signal_mark});
}

void interrupt_stragglers(struct run *run, int64_t now) {
    for (unsigned i = 0; (run->leaving.part || run->is_interrupted) && i < run->worker_slots_used; i++) {
        const struct call *call = &run->worker_slots[i];
        if (run->is_interrupted && call->span.count && run->stream->parts[call->part].may_be_abandoned)
            interrupt(run, call);
        if (!is_past_leaving_item(run, call))
            continue;
        if (!run->stragglers_since)
            run->stragglers_since = now;
        float usual = item_cost(&run->part_states[call->part].meter);
        if (now - run->stragglers_since > MAX(GRACE_NANOSECONDS, (int64_t)(GRACE_ITEMS * usual)))
            interrupt(run, call);
    }
}

bool is_straggler_signal(const siginfo_t *information) {
    return information->si_code == SI_QUEUE && information->si_value.sival_ptr == &signal_mark;
}

/* A library may be in the middle of anything, unless it sleeps.  The watchdog tries again. */
void abandon_if_safe(const ucontext_t *context) {
    const struct call *call = current_call;
    if (!call || call == &call->run->source || !exit_catcher || exit_catcher->held.count)
        return;
    const struct run *run = call->run;
    size_t bytes = __atomic_load_n(&run->own_code_bytes, __ATOMIC_ACQUIRE);
    bool is_in_own_code = program_counter_of(context) - __atomic_load_n(&run->own_code, __ATOMIC_RELAXED) < bytes;
    if (!run->stream->parts[call->part].may_be_abandoned || call->is_waiting ||
        !(is_in_own_code || was_asleep(context)))
        return;
    if (item_in_hand(call) > __atomic_load_n(&run->leaving.item, __ATOMIC_RELAXED))
        abandon_item();
    /* In its own code a call that is on time may be between two items. */
    if (run->is_interrupted && (!is_in_own_code || call->is_overdue))
        exit_resume(run->interruption);
}
