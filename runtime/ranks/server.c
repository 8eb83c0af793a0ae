/* The thread that serves makes all of a rank's calls of MPI.  Pool threads run the batches, so that the next ones
   arrive meanwhile; but a lone worker's short batch costs less here than a hand-over would. */
#include "ranks/server.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "distribute/serve.h"
#include "graph/serve.h"
#include "ranks/cluster.h"
#include "ranks/crashes.h"
#include "ranks/tally.h"
#include "ranks/visit.h"

/* All in nanoseconds. */
enum { SHORT_BATCH = 1000000, LEAST_NAP = 50000, NAP_IN_RUN = 1000000, NAP_BETWEEN_RUNS = 4000000 };

enum { LOOKS_PER_BATCH = 4, MOST_KEPT_FRAME_BYTES = 1 << 20, LEAST_ALIGNMENT = 16 };

static struct {
    struct run_visit visit;
    struct mail *state_mail;
    struct close_run closing; /* its kind is 0 until home has said so */
    unsigned tasks;           /* whose results have not been posted */
    struct task_queue leaving, spare;
    int64_t expected; /* of the latest batch */
    bool is_stopped;
} server;

static void open_run(struct mail *mail) {
    struct run_visit *visit = &server.visit;
    visit->opening = *LETTER_TAKE(&mail->letter, struct open_run, 1);
    const struct spar_travel *travel = image_address(visit->opening.travel, sizeof *travel);
    size_t frame_bytes = visit->opening.frame_bytes;
    bool is_known = travel && travel->version == SPAR_RANKS_VERSION;
    if (visit->travel || !is_known || frame_bytes > MOST_BYTES)
        letter_is_damaged(&mail->letter);
    visit->travel = travel;
    visit->context = heap_allocate(travel->context_bytes, LEAST_ALIGNMENT);
    visit->sample = heap_allocate(frame_bytes, LEAST_ALIGNMENT);
    visit->state.letter = &mail->letter;
    visit->state.tracks_writes = visit->opening.tracks_writes;
    borrow(&visit->state, (struct landing){visit->sample, visit->context, frame_bytes, travel->context_bytes});
}

static void open_batch(struct mail *mail) {
    const struct run_visit *visit = &server.visit;
    struct task *task = mail->owner = server.spare.first ? pop_task(&server.spare) : calloc(1, sizeof *task);
    if (!task)
        fatal("out of memory");
    task->batch = *LETTER_TAKE(&mail->letter, struct batch, 1);
    if (!visit->travel || task->batch.ticket.part >= visit->travel->stream->part_count ||
        task->batch.count > mail->letter.size / sizeof(struct wire_loan))
        letter_is_damaged(&mail->letter);
    size_t alignment = larger(visit->travel->stream->frame_alignment, LEAST_ALIGNMENT);
    size_t frame_bytes = visit->opening.frame_bytes, context_bytes = visit->travel->context_bytes;
    size_t context_offset = round_up(frame_bytes + 1, alignment);
    size_t stride = context_offset + (task->batch.has_own_context ? round_up(context_bytes, alignment) : 0);
    if (task->frames_room < stride * task->batch.count + alignment) {
        free(task->frames);
        task->frames = heap_allocate(task->frames_room = stride * task->batch.count + alignment, 1);
    }
    task->request = mail;
    task->ledger.letter = &mail->letter;
    task->ledger.tracks_writes = true;
    char *frame = (char *)round_up((uintptr_t)task->frames, alignment);
    for (uint32_t i = 0; i < task->batch.count; i++, frame += stride) {
        char *context = task->batch.has_own_context ? frame + context_offset : visit->context;
        borrow(&task->ledger,
               (struct landing){frame, context, frame_bytes, task->batch.has_own_context ? context_bytes : 0});
    }
}

static uint64_t kind_of(const struct mail *mail) {
    return mail->letter.size ? *(const uint64_t *)mail->letter.bytes : 0;
}

static void open_letter(struct mail *mail) {
    switch (kind_of(mail)) {
    case OPEN_RUN:
        open_run(mail);
        break;
    case BATCH:
        open_batch(mail);
        break;
    case CLOSE_RUN:
        letter_take(&mail->letter, 1, server.visit.travel ? sizeof(struct close_run) : SIZE_MAX);
        break;
    case STOP:
        letter_take(&mail->letter, 1, sizeof(uint64_t));
        break;
    case ABOUT_BLOCKS:
        letter_take(&mail->letter, 1, mail->letter.size);
        break;
    case ABOUT_GRAPH:
        open_for_graph(mail);
        break;
    default:
        letter_is_damaged(&mail->letter);
    }
}

static void queue_task(struct task *task) {
    struct run_visit *visit = &server.visit;
    task->reply = new_mail();
    server.tasks++;
    server.expected = task->batch.expected;
    lock_acquire(&visit->lock);
    push_task(&visit->waiting, task);
    lock_release(&visit->lock);
}

static void finish_run(void) {
    struct mail *reply = server.closing.wants_reply ? new_mail() : NULL;
    if (reply)
        LETTER_PUT(&reply->letter, uint64_t, RUN_CLOSED);
    visit_end(&server.visit, server.closing.copies, reply ? &reply->letter : NULL);
    if (reply) {
        post_mail(reply, 0);
        flush_post();
        for (int64_t start = now_nanoseconds(); !is_delivered(reply);)
            if (!keep_spinning(start, LONG_SPIN_NANOSECONDS))
                sleep_while_equal(&(atomic_uint){0}, 0, LEAST_NAP);
        recycle_mail(reply);
    }
    visit_clear(&server.visit);
    recycle_mail(server.state_mail);
    server.closing.kind = 0;
}

/* Home may open the next run as soon as it has the last results, so this one is finished first. */
static void finish_run_if_due(void) {
    if (server.closing.kind && !server.tasks)
        finish_run();
}

static void settle_letter(struct mail *mail) {
    switch (kind_of(mail)) {
    case OPEN_RUN:
        server.state_mail = mail;
        open_loan(&server.visit.state, server.visit.state.loans.items, NULL);
        visit_begin(&server.visit);
        return;
    case BATCH:
        queue_task(mail->owner);
        return;
    case ABOUT_GRAPH:
        settle_for_graph(mail, &server.visit.finished_bell);
        return;
    case CLOSE_RUN:
        server.closing = *(const struct close_run *)mail->letter.bytes;
        break;
    case ABOUT_BLOCKS:
        follow_order(&mail->letter, server.visit.state.restores_statics);
        break;
    default:
        server.is_stopped = true;
    }
    recycle_mail(mail);
    finish_run_if_due();
}

static bool post_results(void) {
    struct run_visit *visit = &server.visit;
    if (!server.tasks)
        return false;
    lock_acquire(&visit->lock);
    struct task_queue finished = visit->finished;
    visit->finished.first = NULL;
    lock_release(&visit->lock);
    bool has_any = finished.first;
    for (struct task *task; (task = pop_task(&finished)); server.tasks--) {
        post_mail(task->reply, 0);
        push_task(&server.leaving, task);
    }
    finish_run_if_due();
    flush_post();
    return has_any;
}

static void retire_tasks(void) {
    while (server.leaving.first && is_delivered(server.leaving.first->reply)) {
        struct task *task = pop_task(&server.leaving);
        ledger_clear(&task->ledger);
        recycle_mail(task->request);
        recycle_mail(task->reply);
        if (task->frames_room > MOST_KEPT_FRAME_BYTES)
            free(task->frames), task->frames = NULL, task->frames_room = 0;
        push_task(&server.spare, task);
    }
}

static bool is_moving(void) {
    return is_mail_arriving() || is_mail_leaving() || server.leaving.first || is_graph_sending();
}

/* Spins only on a CPU that a worker is not using. */
static void rest(int64_t last_event) {
    struct run_visit *visit = &server.visit;
    bool has_idle_worker = (!server.tasks || server.tasks < visit->workers) && !is_graph_working();
    int64_t spin = has_idle_worker ? (is_moving() ? TRANSFER_SPIN_NANOSECONDS : LONG_SPIN_NANOSECONDS)
                                   : (is_moving() ? SPIN_NANOSECONDS : 0);
    if (holds_blocks())
        spin = LOCKSTEP_SPIN_NANOSECONDS;
    if (spin && keep_spinning(last_event, spin))
        return;
    int64_t nap =
        nap_after(now_nanoseconds() - last_event, visit->travel || serves_graph() ? NAP_IN_RUN : NAP_BETWEEN_RUNS);
    if (!has_idle_worker)
        nap = MAX(nap, MIN(MAX(server.expected / LOOKS_PER_BATCH, LEAST_NAP), NAP_IN_RUN));
    bell_sleep(&visit->finished_bell, is_moving() ? MIN(nap, TRANSFER_NAP_NANOSECONDS) : nap);
}

bool serve_home(bool goes_on) {
    static const struct reader reader = {open_letter, settle_letter};
    struct run_visit *visit = &server.visit;
    visit->state.restores_statics = goes_on;
    watch_for_crashes();
    server.is_stopped = false;
    for (int64_t last_event = now_nanoseconds(); !server.is_stopped;) {
        bool has_moved = collect_mail(&reader);
        bool is_short = server.expected && server.expected < SHORT_BATCH;
        if (server.tasks)
            visit_work(visit,
                       is_short && (visit->workers == 1 || server.expected < SPIN_NANOSECONDS / 4) && !is_moving());
        atomic_store(&visit->finished_bell, 0); /* silences it before the look for results */
        has_moved |= post_results();
        has_moved |= serve_graph();
        if (is_mail_leaving())
            flush_post();
        retire_tasks();
        if (has_moved)
            last_event = now_nanoseconds();
        else
            rest(last_event);
    }
    stop_watching_for_crashes();
    stop_holding_blocks();
    while (!visit->travel && server.leaving.first)
        retire_tasks();
    close_post();
    gather_observations();
    return !visit->travel && !serves_graph();
}
