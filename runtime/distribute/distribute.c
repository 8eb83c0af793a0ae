/* Loops that are split over the ranks.  docs/runtime.md describes how.

   A thread claims the ranks at its first distributed loop, and keeps them while they have any of its data. */
#include <errno.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "distribute/command.h"
#include "distribute/tally.h"
#include "loop/copies.h"
#include "loop/last-errno.h"
#include "loop/loop.h"
#include "marshal/heap.h"
#include "marshal/images.h"
#include "ranks/claim.h"
#include "ranks/cluster.h"
#include "ranks/constants.h"

/* The root may run so many loops ahead of a slower rank. */
enum { MOST_UNANSWERED_RUNS = 64 };

static unsigned unanswered_runs;
static bool is_in_run;

static void complete_orders(bool waits_for_all) {
    bool has_orders = waits_for_all;
    LIST_EACH (holder, &owners.ranks)
        has_orders |= holder->write_backs.count || holder->has_new_mirrors;
    if (!has_orders)
        return;
    int saved_errno = errno;
    send_orders(NULL, NULL, waits_for_all);
    take_replies(NULL, NULL, NULL);
    errno = saved_errno;
}

static void leave_if_empty(void) {
    if (owners.all.states.count || is_in_run)
        return;
    LIST_EACH (holder, &owners.ranks)
        plan_mirrors(holder, &(struct share){0});
    complete_orders(false);
    own_remote_copies = NULL;
    release_ranks();
}

static void plan_take(struct byte_range range, enum spar_host_use use) {
    if (use != SPAR_HOST_DISCARDS)
        plan_write_backs(range, NEWER_ON_DEVICE);
    if (use != SPAR_HOST_READS)
        forget_copies(range);
}

static void take(struct byte_range range, enum spar_host_use use) {
    plan_take(range, use);
    complete_orders(false);
    leave_if_empty();
}

/* Another thread might end while it still had the ranks. */
static void take_unguarded(enum spar_host_use use) {
    struct byte_range rest = ALL_MEMORY;
    for (struct stretch found; states_next(&owners.all.states, &rest, ON_DEVICE, &found);) {
        struct heap_block block;
        bool is_block = heap_find((const void *)found.range.begin, &block) && !(block.flags & HEAP_FREED) &&
                        found.range.begin < (uintptr_t)block.start + block.size;
        if (is_block)
            rest.begin = found.range.end = smaller(found.range.end, (uintptr_t)block.start + block.size);
        if (!is_block || !(block.flags & HEAP_GUARDED) || !is_attached_thread())
            plan_take(found.range, use);
    }
    complete_orders(false);
    leave_if_empty();
}

void spar_host_guards_block(uintptr_t block) {
    struct heap_block found;
    if (block && heap_is_watched && heap_find((void *)block, &found) && found.start == (char *)block &&
        !(found.flags & HEAP_FREED))
        heap_add_flag(found.start, HEAP_GUARDED);
}

static void wait_for_ranks(void) {
    if (unanswered_runs)
        complete_orders(true);
    unanswered_runs = 0;
}

static bool enter(void) {
    if (own_remote_copies)
        return true;
    if (!claim_ranks())
        return false;
    while (owners.ranks.count < (size_t)cluster.self.size)
        LIST_APPEND(&owners.ranks, (struct holder){0});
    owners.ranks.count = (size_t)cluster.self.size;
    owners.all.take = take;
    owners.all.take_unguarded = take_unguarded;
    owners.all.wait = wait_for_ranks;
    own_remote_copies = &owners.all;
    return true;
}

/* The loop and the loops inside it must not take anything back. */
static struct share_outcome run_root_share(const struct split *split, void *context) {
    own_remote_copies = NULL;
    struct share_outcome outcome = run_share_here(split->loop, context, &split->shares.items[0].blocks);
    own_remote_copies = &owners.all;
    return outcome;
}

static void *context_of_share(const struct spar_loop *loop, void *original, const struct share *share) {
    void *context = branch_context(loop, original, allocate_contexts(loop, original, 1), 0);
    start_copies(loop, original, context);
    narrow_context(loop, context, share);
    for (int64_t i = loop->result_count / 2; i < loop->result_count; i++)
        ((char *)context)[loop->results[i].context_offset] = false;
    return context;
}

static void add_outcome_to(const struct spar_loop *loop, void *original, struct share_outcome outcome) {
    for (size_t block = 0; block < outcome.block_count; block++)
        merge_copies(loop, original, outcome.blocks.memory + block * outcome.blocks.stride);
    free(outcome.blocks.memory);
    keep_loop_errno(outcome.error);
}

static void add_results(const struct spar_loop *loop, char *original, char *context, struct share_outcome outcome) {
    if (!outcome.block_count)
        merge_copies(loop, original, context);
    add_outcome_to(loop, original, outcome);
    for (int64_t i = 0, count = loop->result_count / 2; i < count; i++) {
        int64_t offset = loop->results[i].context_offset;
        if (context[loop->results[count + i].context_offset])
            memcpy(original + offset, context + offset, loop->results[i].size);
    }
}

static void run_on_all_ranks(const struct split *split, void *original) {
    const struct spar_loop *loop = split->loop;
    size_t ranks = split->shares.count;
    void *contexts[ranks];
    struct share_outcome outcomes[ranks];
    bool wants_replies = loop->result_count || has_reductions(loop) || loop->kernel->assertion_count ||
                         is_errno_watched(loop) || ++unanswered_runs >= MOST_UNANSWERED_RUNS;
    for (size_t rank = 0; rank < ranks; rank++)
        contexts[rank] =
            split->shares.items[rank].count ? context_of_share(loop, original, &split->shares.items[rank]) : NULL;
    send_orders(split, contexts, wants_replies);
    use_idle_cpus(false);
    if (contexts[0])
        outcomes[0] = run_root_share(split, contexts[0]);
    use_idle_cpus(true);
    if (wants_replies) {
        take_replies(loop, contexts, outcomes);
        unanswered_runs = 0;
    }
    LIST_EACH (conflict, &split->conflicts)
        plan_take(conflict->range, SPAR_HOST_WRITES);
    complete_orders(false);
    for (size_t rank = 0; rank < ranks; rank++) {
        if (contexts[rank] && wants_replies)
            add_results(loop, original, contexts[rank], outcomes[rank]);
        free(contexts[rank]);
    }
    if (is_observed)
        tally_distributed_run();
}

static void run_split(const struct split *split, void *context) {
    const struct spar_loop *loop = split->loop;
    for (const struct spar_copy *copy = loop->copies; copy < loop->copies + loop->copy_count; copy++)
        if (copy->merge)
            spar_host_access((uintptr_t)copy_address(copy, context), copy_size(copy, context), SPAR_HOST_WRITES);
    plan_write_backs_for(split);
    complete_orders(false);
    plan_run(split);
    if (split->shares.count > 1) {
        run_on_all_ranks(split, context);
    } else {
        send_orders(NULL, NULL, false);
        add_outcome_to(loop, context, run_root_share(split, context));
    }
    owners.all.misses = 0;
}

static bool has_users_merge(const struct spar_loop *loop) {
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].merge && loop->copies[i].element.kind == SPAR_BYTES)
            return true;
    return false;
}

/* Nothing says what a user's function touches while it merges. */
static bool has_known_ranges(const struct spar_loop *loop) {
    return loop->is_distributed || (!has_users_merge(loop) && loop->kernel);
}

static void explain(const struct spar_loop *loop, const char *trouble) {
    static bool has_explained;
    if (!has_explained)
        notice("%s:%ld: the loop runs on rank %d alone, because %s", loop->file, (long)loop->line, cluster.self.label,
               trouble);
    has_explained = true;
}

static bool run_among_ranks(const struct spar_loop *loop, void *context) {
    if (!enter())
        return false;
    const char *trouble = "it is in a library that not every rank has loaded";
    bool can_merge = !has_users_merge(loop) || merges_have_constants();
    if (!can_merge)
        trouble = "a merge function uses a constant that may have another value on another rank";
    is_in_run = true;
    const struct split *split =
        can_merge && image_identity(loop) && has_known_ranges(loop) ? split_loop(loop, context, &trouble) : NULL;
    if (split)
        run_split(split, context);
    else
        take(ALL_MEMORY, SPAR_HOST_WRITES);
    if (!split && loop->is_distributed)
        explain(loop, trouble);
    is_in_run = false;
    leave_if_empty();
    return split;
}

__attribute__((constructor)) static void register_with_loops(void) {
    static const struct loop_distributor table = {.run = run_among_ranks};
    register_loop_distributor(&table);
}
