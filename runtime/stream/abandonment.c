#include "stream/abandonment.h"

#include <assert.h>
#include <errno.h>

#include "spar/abi-cxx.h"
#include "stream/catcher.h"
#include "stream/turn.h"
#include "stream/unwinding.h"
#include "summaries/outside.h"

/* Calls that are still skipped after this many, and this long, are a loop that tries again. */
enum { PATIENT_SKIPS = 3, PATIENT_NANOSECONDS = 500000000 };

/* The exit of an item behind the one that leaves is cancelled. */
void abandon_item(void) {
    assert(exit_is_caught());
    exit_catcher->abandonment.is_jumping = true;
    leave_handlers_since(exit_catcher->handlers);
    exit_resume((struct exit_call){.function = BY_EXIT});
}

static bool only_destroys(void) {
    return exit_catcher->abandonment.is_thrown || (current_call && current_call->run->destroys_later_items);
}

bool is_being_abandoned(void) {
    return exit_catcher && (exit_catcher->abandonment.skips || only_destroys());
}

bool may_run_on(void) {
    bool has_cxx = false, leaves_trace = false;
    for (const struct call *call = current_call; call; call = call->run->enclosing) {
        const struct spar_stream *stream = call->run->stream;
        const struct outside_effects *outside = outside_effects_of(stream->assumptions);
        has_cxx |= stream->effect_flags & SPAR_IS_CXX || outside->may_fail;
        leaves_trace |= stream->effect_flags & SPAR_LEAVES_TRACE || outside->writes_atomically;
    }
    return is_being_abandoned() || (has_cxx && !leaves_trace);
}

void run_on(void) {
    struct abandonment *abandonment = &exit_catcher->abandonment;
    int64_t now = now_nanoseconds();
    if (!abandonment->skips++)
        abandonment->first_skip = now;
    if (abandonment->skips > PATIENT_SKIPS && now - abandonment->first_skip > PATIENT_NANOSECONDS)
        abandon_item();
}

void *spar_item_atomic_place(void *object, size_t bytes) {
    if (!exit_catcher || !exit_catcher->abandonment.skips)
        return object;
    if (!bytes)
        abandon_item();
    assert(bytes <= SPAR_LARGEST_ATOMIC);
    for (size_t i = 0; i < bytes; i++)
        exit_catcher->abandonment.atomic[i] = __atomic_load_n((unsigned char *)object + i, __ATOMIC_RELAXED);
    return exit_catcher->abandonment.atomic;
}

void abandon_from_call(void) {
    if (!exit_catcher->abandonment.call || !may_run_on())
        abandon_item();
    run_on();
    errno = ECANCELED;
    __builtin_longjmp(exit_catcher->abandonment.call->resume, 1);
}

static bool is_past_leaving_item(void) {
    for (struct call *call = current_call; call; call = call->run->enclosing)
        if (wait_for_items(call, item_in_hand(call), NULL, 0) == TURN_NEVER_COMES)
            return true;
    return false;
}

void abandon_if_known(void) {
    if (is_being_abandoned() ||
        (exit_catcher && exit_catcher->abandonment.call && may_run_on() && is_past_leaving_item()))
        abandon_from_call();
}

void spar_item_abandon(int may_throw) {
    if (may_throw)
        unwind_item();
    abandon_item();
}

void spar_item_skips_call(int may_throw) {
    if (!may_run_on())
        spar_item_abandon(may_throw);
    run_on();
}

bool begin_skippable_call(struct skippable_call *call) {
    if (!current_call || !exit_catcher || exit_catcher->abandonment.call)
        return false;
    exit_catcher->abandonment.call = call;
    return true;
}

void end_skippable_call(struct skippable_call *call) {
    if (exit_catcher && exit_catcher->abandonment.call == call)
        exit_catcher->abandonment.call = NULL;
}
