#include "ranks/visit.h"

#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/trace.h"
#include "stream/exits.h"

/* A batch that is this late gives its unstarted items back. */
enum { LATE_FACTOR = 4, LATE_NANOSECONDS = 2000000, ITEMS_BETWEEN_LOOKS = 8 };

/* What a worker keeps from one task to the next. */
struct seat {
    struct giver giver;
    char *copies; /* null until it has worked in this run */
    block_list scratch;
    struct seat *next, *next_free;
};

static _Thread_local const char *stage_name __attribute__((tls_model("initial-exec")));

const char *running_stage(void) {
    return stage_name;
}

static const struct spar_stream_sizes *sizes_of(const struct run_visit *visit) {
    return (const struct spar_stream_sizes *)visit->context;
}

/* What the set-up allocates is the worker's, so an item that points there gets a copy. */
static void set_up(const struct run_visit *visit, struct seat *seat) {
    size_t bytes = sizes_of(visit)->copies_bytes;
    seat->copies = memset(heap_allocate(bytes, visit->travel->stream->copies_alignment), 0, bytes);
    if (!visit->travel->set_up)
        return;
    heap_start_log(&seat->scratch);
    visit->travel->set_up(visit->context, seat->copies);
    heap_end_log(0);
}

static void add_exit(struct letter *reply, const struct exit_call *exit) {
    LETTER_PUT(reply, struct exit_record, (int32_t)exit->function, exit->status, exit->error_number, exit->line);
    letter_add_text(reply, exit->file);
    letter_add_text(reply, exit->message);
    exit_cancel(exit);
}

static bool is_late(const struct batch *batch, size_t done, int64_t start) {
    if (!batch->may_be_cut || (done >= ITEMS_BETWEEN_LOOKS && done % ITEMS_BETWEEN_LOOKS))
        return false;
    return now_nanoseconds() - start > LATE_FACTOR * batch->expected + LATE_NANOSECONDS;
}

/* The three passes keep the marshalling out of the time that home takes for the part's. */
static void perform(struct run_visit *visit, struct seat *seat, struct task *task) {
    const struct spar_part *part = &visit->travel->stream->parts[task->batch.ticket.part];
    struct ledger *ledger = &task->ledger;
    struct letter *reply = &task->reply->letter;
    struct results results = {.kind = RESULTS, .ticket = task->batch.ticket};
    struct exit_call exit;
    stage_name = part->name;
    if (!seat->copies)
        set_up(visit, seat);
    LIST_EACH (loan, &ledger->loans) {
        if (task->batch.has_own_context)
            memcpy(loan->context, visit->context, visit->travel->context_bytes);
        open_loan(ledger, loan, &visit->state);
    }
    int64_t start = now_nanoseconds();
    LIST_EACH (loan, &ledger->loans) {
        if (results.count && is_late(&task->batch, results.count, start))
            results.stopped_at = loan->lent.frame;
        if (results.stopped_at)
            break;
        struct spar_cursor cursor = {loan->frame, NULL, loan->frame_bytes, seat->copies};
        results.outcome = call_catching_exit(part->run, loan->context, &cursor, &exit);
        results.count++;
        if (results.outcome != SPAR_DONE)
            results.stopped_at = loan->lent.frame;
        if (results.stopped_at)
            break;
    }
    results.nanoseconds = now_nanoseconds() - start;
    if (keeps_trace)
        trace_add((struct trace_event){"part", part->name, start, start + results.nanoseconds, "items", results.count,
                                       false});
    results.raised = (unsigned)(fetestexcept(FE_ALL_EXCEPT) & ~visit->inherited_exceptions);
    *(struct results *)letter_add(reply, sizeof results) = results;
    struct giving how = {&visit->state, &visit->state_index, task->batch.is_exact, NULL, 0};
    for (size_t i = 0; i < results.count; i++)
        give_back(&seat->giver, ledger, &ledger->loans.items[i], &how, reply);
    if (results.outcome == CALLED_EXIT)
        add_exit(reply, &exit);
    stage_name = NULL;
}

/* The lock is held. */
static struct seat *take_seat(struct run_visit *visit) {
    struct seat *seat = visit->free_seats;
    if (seat)
        return visit->free_seats = seat->next_free, seat;
    if (!(seat = calloc(1, sizeof *seat)))
        fatal("out of memory");
    seat->next = visit->seats;
    visit->seats = seat;
    return seat;
}

/* Keeps the lock.  False if no task waits. */
static bool perform_next(struct run_visit *visit) {
    struct task *task = pop_task(&visit->waiting);
    if (!task)
        return false;
    struct seat *seat = take_seat(visit);
    lock_release(&visit->lock);
    perform(visit, seat, task);
    lock_acquire(&visit->lock);
    seat->next_free = visit->free_seats, visit->free_seats = seat;
    push_task(&visit->finished, task);
    return true;
}

static void help(struct job *job) {
    struct run_visit *visit = (struct run_visit *)((char *)job - offsetof(struct run_visit, job));
    lock_acquire(&visit->lock);
    while (perform_next(visit)) {
        lock_release(&visit->lock);
        bell_ring(&visit->finished_bell);
        lock_acquire(&visit->lock);
    }
    pool_become_idle();
    visit->active--;
    lock_release(&visit->lock);
}

void visit_begin(struct run_visit *visit) {
    visit->workers = sizes_of(visit)->workers > 0 ? (unsigned)sizes_of(visit)->workers : default_workers();
    index_blocks(&visit->state_index, &visit->state, visit->state.loans.items);
    save_float_environment(&visit->own_environment);
    load_float_environment(&visit->opening.environment);
    visit->inherited_exceptions = fetestexcept(FE_ALL_EXCEPT);
    pool_prepare(&visit->job, help);
}

void visit_work(struct run_visit *visit, bool may_work) {
    lock_acquire(&visit->lock);
    bool works = may_work && !visit->active;
    for (const struct task *task = visit->waiting.first; task && !works && visit->active < visit->workers;
         task = task->next) {
        struct pool_thread *thread = pool_enlist(&visit->job, larger(visit->workers, default_workers()) + 1);
        works = !thread && !visit->active;
        if (!thread)
            break;
        visit->active++;
        pool_rouse(thread);
    }
    if (works)
        perform_next(visit);
    lock_release(&visit->lock);
}

/* Merges all workers' copies into the first's, and returns that seat. */
static struct seat *merge_copies(struct run_visit *visit, struct visit *places) {
    const struct spar_travel *travel = visit->travel;
    struct seat *first = NULL;
    for (struct seat *seat = visit->seats; seat; seat = seat->next) {
        if (!seat->copies)
            continue;
        if (travel->finish_scratch)
            travel->finish_scratch(visit->context, seat->copies);
        LIST_EACH (block, &seat->scratch)
            heap_let_go(*block, false);
        seat->scratch.count = 0;
        if (first && travel->merge)
            travel->merge(visit->context, seat->copies);
        if (first)
            continue;
        first = seat;
        survey_begin(&first->giver.survey, first->copies, 0, visit->context);
        for (size_t i = 0; i < travel->reduction_count; i++) {
            places[i] = place_root(&first->giver.survey, &travel->reductions[i]);
            write_pointer(visit->context + travel->reductions[i].original, (uintptr_t)places[i].start);
        }
    }
    return first;
}

void visit_end(struct run_visit *visit, uint64_t home_copies, struct letter *reply) {
    size_t count = visit->travel->reduction_count;
    struct visit places[count + 1];
    pool_dismiss(&visit->job);
    visit->active = 0; /* some may have been withdrawn before they came */
    struct seat *first = merge_copies(visit, places);
    for (size_t i = 0; i < count; i++)
        borrow_unset(&visit->state, places[i].start, home_copies + (uint64_t)(places[i].start - first->copies),
                     places[i].count * places[i].type->size);
    struct letter unread = {0};
    struct giving how = {.is_exact = true, .extra = places, .extra_count = count};
    if (reply || visit->state.values.count)
        give_back(&first->giver, &visit->state, visit->state.loans.items, &how, reply ? reply : &unread);
    if (unread.bytes)
        letter_release(&unread);
    load_float_environment(&visit->own_environment);
    if (__fpending(stdout))
        fflush(stdout);
}

void visit_clear(struct run_visit *visit) {
    ledger_clear(&visit->state);
    for (struct seat *seat = visit->seats; seat; seat = seat->next)
        free(seat->copies), seat->copies = NULL;
    free(visit->context);
    free(visit->sample);
    visit->travel = NULL;
}
