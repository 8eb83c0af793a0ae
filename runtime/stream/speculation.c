#include "stream/speculation.h"

#include "core/fatal.h"
#include "core/interposers.h"
#include "core/signal-mask.h"
#include "stream/catcher.h"
#include "stream/deferred-effects.h"
#include "stream/history.h"
#include "stream/input-log.h"
#include "stream/journal.h"
#include "stream/leftover-folders.h"
#include "stream/resources.h"
#include "summaries/outside.h"
#include "stream/output-log.h"
#include "spar/abi-cxx.h"

static bool is_ahead_of(const struct spar_stream *stream, unsigned part, size_t leaver) {
    return part < leaver || (part == leaver && part && !stream->parts[part - 1].serial);
}

static size_t last_part_in(const struct spar_stream *stream, uint64_t parts) {
    return parts & SPAR_PART_BIT(SIZE_MAX) ? stream->part_count : parts ? 63 - (size_t)__builtin_clzll(parts) : 0;
}

/* In an unordered stream, later items may have passed the sink already. */
static bool precedes_leaver(const struct spar_stream *stream, unsigned part) {
    if (!is_ahead_of(stream, part, stream->last_possible_leaver) || stream->unordered)
        return false;
    uint64_t leavers = outside_effects_of(stream->assumptions)->leaving_parts;
    return is_ahead_of(stream, part, stream->last_leaver) || is_ahead_of(stream, part, last_part_in(stream, leavers));
}

bool part_may_speculate(const struct spar_stream *stream, unsigned part) {
    return precedes_leaver(stream, part) || (is_ahead_of(stream, part, stream->last_thrower) && !stream->unordered);
}

bool may_speculate(const struct call *call) {
    const struct run *run = call->run;
    return run->has_helpers &&
           (run->has_handler ? part_may_speculate : precedes_leaver)(run->stream, part_number(call));
}

uint64_t parts_that_order_output(const struct spar_stream *stream) {
    uint64_t parts = stream->printing_parts | outside_effects_of(stream->assumptions)->printing_parts;
    bool may_overtake = __builtin_popcountll(parts) > 1 || parts & SPAR_PART_BIT(SIZE_MAX);
    for (size_t i = 0; i < stream->part_count; i++)
        may_overtake |= parts & SPAR_PART_BIT(i + 1) && !stream->parts[i].serial;
    return may_overtake ? parts : 0;
}

uint64_t parts_that_check_output(const struct spar_stream *stream) {
    return stream->checking_parts | outside_effects_of(stream->assumptions)->checking_parts;
}

bool checks_output(const struct call *call) {
    return parts_that_check_output(call->run->stream) & SPAR_PART_BIT(part_number(call));
}

void commit_item(struct call *call) {
    output_log_write(call);
    if (call->run->speculation.journal.bytes && !call->run->stream->unordered)
        journal_commit(call->run, item_in_hand(call));
}

void speculation_pass(struct call *sink) {
    output_log_pass(sink);
    if (!sink->run->stream->unordered)
        journal_commit(sink->run, item_in_hand(sink));
}

struct call *speculative_call(void) {
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        if (!call->run->speculation.id)
            continue;
        if (!is_oldest(call) && may_speculate(call))
            return call;
        if (is_oldest(call) || is_in_sink(call))
            commit_item(call);
    }
    return NULL;
}

/* A semaphore may never be given back, so the count ends with the item. */
void count_lock(struct call *call, int change) {
    uint64_t item = item_in_hand(call);
    if (call->locking_item != item)
        call->locks = 0;
    call->locking_item = item;
    call->locks = MAX(call->locks + change, 0);
}

bool holds_lock(void) {
    for (const struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run->speculation.is_under_lock || (call->locks && call->locking_item == item_in_hand(call)))
            return true;
    return exit_catcher && exit_catcher->held.count;
}

/* What a signal's handler does is not the doing of the item that it has interrupted. */
bool wait_or_abandon(struct call *call, const char *reason, void (*abandon)(void)) {
    if (is_in_signal_handler())
        return false;
    if (call->run->stream->effect_flags & SPAR_IS_EAGER || holds_lock()) {
        abandon_if_known();
        for (; call; call = call->run->enclosing)
            if (may_speculate(call))
                journal_keep(call);
        return false;
    }
    if (wait_for_items(call, item_in_hand(call), reason, FOREVER) == TURN_NEVER_COMES)
        abandon();
    return true;
}

bool await_certainty(struct call *call, const char *reason) {
    return wait_or_abandon(call, reason, abandon_from_call);
}

void before_irreversible(const char *reason) {
    await_deferred_effects();
    for (struct call *call; (call = speculative_call()) && await_certainty(call, reason);) {}
}

void before_process_ends(const char *reason) {
    before_irreversible(reason);
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        if (!call->run->speculation.id)
            continue;
        journal_roll_back(call->run, item_in_hand(call));
        if (is_oldest(call) || is_in_signal_handler())
            commit_item(call);
    }
}

bool hides_speculation(const struct spar_stream *stream) {
    const struct outside_effects *effects = outside_effects_of(stream->assumptions);
    if (!effects->inline_readers && !effects->inline_printers)
        return false;
    uint64_t deferring = parts_that_order_output(stream), undone = 0;
    for (unsigned part = 0; part <= stream->part_count; part++) {
        deferring |= precedes_leaver(stream, part) && !(stream->effect_flags & SPAR_IS_EAGER) ? SPAR_PART_BIT(part) : 0;
        undone |= part < stream->last_jumper && (!part || stream->parts[part - 1].serial) ? SPAR_PART_BIT(part) : 0;
    }
    bool reads = effects->inline_readers & undone;
    if (!reads && !(effects->inline_printers & deferring))
        return false;
    /* A loop around the stream would repeat the notice. */
    static const char *_Atomic last_noticed;
    const char *function = reads ? "getc" : "putc";
    if (atomic_exchange(&last_noticed, stream->where) != stream->where)
        notice("%s: the stream runs in order, because what %s_unlocked does in another file cannot be undone or put "
               "in order; call %s there",
               stream->where, function, function);
    return true;
}

bool look_for_handlers(struct run *run) {
    const struct spar_stream *stream = run->stream;
    int handlers = stream->has_handler ? stream->has_handler() : SPAR_HANDLER;
    run->has_handler = handlers != SPAR_NO_HANDLER;
    run->heeds_failures = handlers == SPAR_HANDLER && stream->last_thrower &&
                          (stream->effect_flags & SPAR_MAY_FAIL || outside_effects_of(stream->assumptions)->may_fail);
    if (!run->heeds_failures || !(stream->effect_flags & SPAR_FAILURE_SHOWS_ITEMS) ||
        stream->effect_flags & SPAR_IS_EAGER)
        return false;
    static const char *_Atomic last_noticed;
    if (atomic_exchange(&last_noticed, stream->where) != stream->where)
        notice(
            "%s: the stream runs in order, because a handler could see later items' work if 'new' or a library throws; "
            "reduce into a local variable, or declare the stream's function noexcept",
            stream->where);
    return true;
}

static unsigned hooks_needed(const struct run *run) {
    const struct spar_stream *stream = run->stream;
    unsigned groups = HOOKS_FOR_ALL;
    if (stream->last_possible_leaver || run->speculation.output.ordered_parts)
        groups |= HOOKS_FOR_LEAVING;
    if (stream->last_jumper)
        groups |= HOOKS_FOR_JUMPS;
    if (stream->effect_flags & SPAR_DEFERS_EFFECTS)
        groups |= HOOKS_FOR_LEAVING | HOOKS_FOR_ORDER;
    if (run->speculation.resources.address_limit)
        groups |= HOOKS_FOR_MEMORY;
    return groups;
}

void speculation_begin(struct run *run, const struct exit_catcher *enclosing) {
    static _Atomic uint64_t runs;
    struct speculation *speculation = &run->speculation;
    if (run->limits.worker_slots > 1)
        speculation->output.ordered_parts = parts_that_order_output(run->stream);
    if (run->stream->last_possible_leaver || speculation->output.ordered_parts || run->enclosing ||
        run->stream->effect_flags & SPAR_USES_IOSTREAMS)
        speculation->id = ++runs;
    speculation->is_under_lock = enclosing && enclosing->held.count;
    input_logs_begin(run);
    resources_begin(run, history_duration(run->stream) != 0);
    if (run->limits.worker_slots > 1)
        interposers.hook_items(hooks_needed(run));
}

void speculation_end(struct run *run) {
    if (run->speculation.input_logs && run->source_state == SOURCE_ENDED)
        input_logs_end(run);
    if (run->speculation.id) {
        journal_roll_back(run, run->leaving.item);
        output_log_end(run);
        journal_commit(run, run->leaving.item);
        if (!run->await_remote_turn)
            remove_leftover_folders();
    }
    if (run->source_state == SOURCE_ENDED)
        deferred_effects_end(run);
}

bool precedes_failure(const struct call *call) {
    const struct spar_stream *stream = call->run->stream;
    return call->run->heeds_failures && !stream->unordered &&
           is_ahead_of(stream, part_number(call), stream->last_thrower);
}

void spar_item_await_failures(const char *reason) {
    struct call *call = current_call;
    if (call && call->run->has_helpers && precedes_failure(call) && !is_oldest(call))
        wait_or_abandon(call, reason, abandon_item);
}

bool wait_for_first_use(void) {
    if (is_being_abandoned())
        return false;
    return holds_lock() || wait_for_turn("the first use of a static", FOREVER) != TURN_NEVER_COMES;
}

bool may_be_undone(const struct call *call) {
    return call->run->has_helpers && !is_oldest(call) &&
           (precedes_leaver(call->run->stream, part_number(call)) || precedes_failure(call));
}

void spar_item_await_turn(const char *reason) {
    if (current_call && may_be_undone(current_call))
        wait_or_abandon(current_call, reason, abandon_item);
}
