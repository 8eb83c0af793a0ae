#include "graph/schedule.h"

#include <assert.h>
#include <math.h>

#include "core/settings.h"
#include "core/sizes.h"
#include "graph/continuations.h"
#include "graph/edges.h"
#include "graph/tally.h"
#include "graph/task.h"
#include "stream/pace.h"
#include "core/fatal.h"
#include "core/file-locks.h"

enum {
    TASK_NANOSECONDS = 50000, /* for the lock to cost little */
    GROWTH = 8,               /* a task may have this many times the rounds that have been measured */
    TASKS_PER_THREAD = 4,     /* so that others can pass a slow one */
    CLAIMS_PER_TURN = 64      /* then another unit goes first, so that a busy cycle starves none */
};

static unsigned most_running(const struct unit *unit) {
    return unit->replicas ? unit->replicas : default_workers();
}

static bool has_room(const struct spar_graph *graph, const struct unit *unit) {
    LIST_EACH (edge, &unit->outputs)
        if (is_full(graph, *edge))
            return false;
    return true;
}

static size_t least_room(const struct spar_graph *graph, const struct unit *unit) {
    size_t least = SIZE_MAX;
    LIST_EACH (edge, &unit->outputs)
        least = smaller(least, room_of(graph, *edge));
    return least;
}

static size_t whole_rounds(const struct unit *unit) {
    const struct node *first = unit->nodes.items[0];
    size_t rounds = (size_t)MIN(first->limit - first->firings, SIZE_MAX);
    LIST_EACH (edge, &unit->inputs)
        rounds = smaller(rounds, items_in(&(*edge)->items));
    return smaller(rounds, items_before_continuation(unit));
}

/* For a cycle without rounds: whether its task, which may be null, would learn anything from the edges. */
static bool has_news(const struct unit *unit, const struct task *task) {
    LIST_EACH (each, &unit->inputs) {
        const struct task_slot *slot = task ? &task->slots[(*each)->slot] : NULL;
        if (slot && items_in(&slot->queue))
            continue;
        if (items_in(&(*each)->items) || (slot && (*each)->has_ended && !slot->has_ended))
            return true;
    }
    return false;
}

static struct task *resumable_task(const struct spar_graph *graph, const struct unit *unit) {
    for (struct task *task = unit->first; task; task = task->next) {
        if (task->state != TASK_PAUSED && (task->state != TASK_WAITING || unit->has_rounds || !has_news(unit, task)))
            continue;
        if (task == unit->first ? has_room(graph, unit) : pending_items(task) < least_room(graph, unit))
            return task;
    }
    return NULL;
}

static bool has_place_for_task(const struct spar_graph *graph, const struct unit *unit) {
    if (unit->first && (unit->replicas == 1 || unit->first->state > TASK_PAUSED))
        return false;
    if (unit->tasks >= TASKS_PER_THREAD * most_running(unit))
        return false;
    LIST_EACH (edge, &unit->constants)
        if (!(*edge)->kept)
            return false;
    return has_room(graph, unit);
}

static bool may_begin_task(const struct spar_graph *graph, const struct unit *unit) {
    return (unit->has_rounds ? whole_rounds(unit) > 0 : has_news(unit, NULL)) && has_place_for_task(graph, unit);
}

/* Downstream first, since that makes room and finds the items in the cache. */
static struct unit *find_work(const struct spar_graph *graph) {
    size_t count = graph->is_started && !graph->is_stopping ? graph->units.count : 0;
    size_t turn = graph->claims % CLAIMS_PER_TURN ? 0 : graph->claims / CLAIMS_PER_TURN;
    for (size_t i = count; i--;) {
        struct unit *unit = graph->units.items[turn ? (i + turn) % count : i];
        if (is_here(graph, unit) && !unit->is_finished && unit->running < most_running(unit) &&
            (resumable_task(graph, unit) || may_begin_task(graph, unit)))
            return unit;
    }
    return NULL;
}

static size_t rounds_per_task(const struct spar_graph *graph, const struct unit *unit) {
    float cost = item_cost(&unit->meter), rounds = MIN(MOST_BATCH, unit->meter.items * GROWTH);
    if (rounds * cost > TASK_NANOSECONDS)
        rounds = TASK_NANOSECONDS / cost;
    return larger(smaller((size_t)rounds, least_room(graph, unit) / 2), 1);
}

static void take_inputs(struct spar_graph *graph, struct task *task, size_t most) {
    LIST_EACH (each, &task->unit->inputs) {
        struct edge *edge = *each;
        struct task_slot *slot = &task->slots[edge->slot];
        size_t count = items_in(&slot->queue) ? 0 : smaller(most, items_in(&edge->items));
        if (count)
            append_items(&slot->queue, item_at(&edge->items, 0), count);
        edge_take(graph, edge, count);
        slot->has_ended = edge->has_ended && !items_in(&edge->items);
    }
}

static struct task *mark_running(struct task *task) {
    task->state = TASK_RUNNING;
    task->rounds = 0;
    task->unit->running++;
    task->graph->running++;
    return task;
}

static struct task *claim_task(struct spar_graph *graph, struct unit *unit) {
    struct task *task = resumable_task(graph, unit);
    size_t rounds = rounds_per_task(graph, unit);
    if (!task) {
        task = new_task(graph, unit);
        append_task(task);
        if (unit->has_rounds) {
            task->quota = smaller(rounds, whole_rounds(unit));
            take_inputs(graph, task, task->quota);
        }
        if (!unit->is_cycle)
            unit->nodes.items[0]->firings += task->quota;
        admit_continuations(unit, task->quota);
    }
    if (!unit->has_rounds)
        take_inputs(graph, task, rounds);
    graph->claims++;
    return mark_running(task);
}

/* Not if older items wait on the edge, or if the outputs are enough to share among threads. */
static struct task *claim_continuation(struct spar_graph *graph, struct task *task) {
    const struct unit *next = task->unit->successor;
    if (!next || task->state != TASK_DONE || graph->is_stopping || items_in(&next->inputs.items[0]->items))
        return NULL;
    size_t count = pending_items(task);
    bool fits = count && count <= rounds_per_task(graph, next) * 3 / 2 && next->running < most_running(next);
    return fits && has_place_for_task(graph, next) ? mark_running(add_continuation(task)) : NULL;
}

static void remove_first_task(struct unit *unit) {
    struct task *task = unit->first;
    unit->first = task->next;
    unit->tasks--;
    retire_task(task);
}

/* Ending */

/* Items that are left on an edge from outside would be lost, so their unit goes on waiting, and is reported. */
static bool has_run_out(const struct unit *unit) {
    const struct task *task = unit->first;
    if (task && (task->state != TASK_WAITING || task->next || items_held(task, &unit->inputs) ||
                 (!unit->has_rounds && has_news(unit, task))))
        return false;
    bool can_generate = !unit->inputs.count && !is_spent(unit->nodes.items[0]);
    LIST_EACH (edge, &unit->constants)
        can_generate &= (*edge)->kept || !(*edge)->has_ended;
    LIST_EACH (edge, &unit->inputs)
        if (!is_spent((*edge)->to->node) && (!(*edge)->has_ended || items_in(&(*edge)->items)))
            return false;
    return !can_generate;
}

static void finish_if_due(struct spar_graph *graph, struct unit *unit) {
    if (!is_here(graph, unit) || unit->is_finished || !has_run_out(unit))
        return;
    unit->is_finished = true;
    if (unit->first)
        remove_first_task(unit);
    LIST_EACH (edge, &unit->inputs)
        edge_abandon(graph, *edge);
    LIST_EACH (edge, &unit->outputs)
        end_edge(graph, *edge);
}

void end_edge(struct spar_graph *graph, struct edge *edge) {
    if (edge->has_ended)
        return;
    edge->has_ended = true;
    note_change(graph, edge);
    if (edge->to)
        finish_if_due(graph, edge->to->node->unit);
}

bool are_all_finished(const struct spar_graph *graph) {
    LIST_EACH (unit, &graph->units)
        if (is_here(graph, *unit) && !(*unit)->is_finished)
            return false;
    return true;
}

/* Passing outputs on */

static void pass_on(struct spar_graph *graph, struct task *task) {
    const struct unit *unit = task->unit;
    LIST_EACH (edge, &unit->outputs) {
        const struct item_queue *queue = &task->slots[(*edge)->from->slot].queue;
        if (items_in(queue))
            edge_add(graph, *edge, item_at(queue, 0), items_in(queue));
    }
    LIST_EACH (edge, &unit->outputs) {
        struct task_slot *slot = &task->slots[(*edge)->from->slot];
        remove_items(&slot->queue, items_in(&slot->queue));
        slot->routed = 0;
        if (unit->is_cycle && is_spent((*edge)->from->node))
            end_edge(graph, *edge);
    }
}

static void measure_units(struct spar_graph *graph) {
    graph->highest_cost = 0;
    LIST_EACH (each, &graph->units) {
        const struct unit *unit = *each;
        graph->highest_cost =
            MAX(graph->highest_cost, unit->running && !unit->meter.items ? INFINITY : item_cost(&unit->meter));
    }
}

static void commit(struct spar_graph *graph, struct unit *unit) {
    bool has_passed_continuation = false;
    while (unit->first && unit->first->state != TASK_RUNNING) {
        pass_on(graph, unit->first);
        if (unit->first->state != TASK_DONE)
            break;
        if (unit->first->continuation) {
            pass_continuation_on(unit->first);
            has_passed_continuation = true;
        }
        remove_first_task(unit);
    }
    if (has_passed_continuation)
        commit(graph, unit->successor);
    finish_if_due(graph, unit);
}

/* Threads */

bool is_idle(struct spar_graph *graph) {
    return !graph->running && !find_work(graph);
}

/* Releases the lock while the task runs.  Returns its continuation, if this thread is to run one. */
static struct task *work_on(struct spar_graph *graph, struct task *task) {
    struct unit *unit = task->unit;
    recruit(graph);
    lock_release(&graph->lock);
    int64_t start = now_nanoseconds();
    enum task_state state = run_task(task);
    int64_t nanoseconds = now_nanoseconds() - start;
    if (!unit->is_cycle && is_observed)
        tally_firings(unit->nodes.items[0], task->rounds, start);
    lock_acquire(&graph->lock);
    task->state = state;
    unit->running--;
    graph->running--;
    meter_add(&unit->meter, nanoseconds, (unsigned)task->rounds);
    struct task *continuation = claim_continuation(graph, task);
    commit(graph, unit);
    measure_units(graph);
    graph->epoch++;
    return continuation;
}

bool work_once(struct spar_graph *graph) {
    assert(lock_is_held(&graph->lock));
    struct unit *unit = find_work(graph);
    if (!unit)
        return false;
    for (struct task *task = claim_task(graph, unit); task;)
        task = work_on(graph, task);
    if (!graph->helpers)
        wake_hosts(graph);
    return true;
}

static void help(struct job *job) {
    struct spar_graph *graph = (struct spar_graph *)job;
    lock_acquire(&graph->lock);
    graph->arriving--;
    while (work_once(graph)) {}
    pool_become_idle();
    graph->helpers--;
    if (!graph->helpers || graph->hosts_doze)
        wake_hosts(graph);
    if (!graph->helpers && graph->relay_event)
        event_set(graph->relay_event);
    lock_release(&graph->lock);
}

/* Each thread that comes invites the next.  With none to be had, the hosts do the work. */
void recruit(struct spar_graph *graph) {
    if (graph->arriving || (graph->helpers && graph->helpers >= graph->threads) || !find_work(graph))
        return;
    struct pool_thread *thread = graph->threads ? pool_enlist(&graph->job, graph->threads) : NULL;
    if (!thread && !graph->helpers)
        wake_hosts(graph);
    if (!thread)
        return;
    graph->helpers++;
    graph->arriving++;
    pool_wake(thread);
}

void prepare_schedule(struct spar_graph *graph) {
    graph->threads = default_workers();
    LIST_EACH (unit, &graph->units)
        if (is_here(graph, *unit))
            graph->threads = MAX(graph->threads, (*unit)->replicas);
    if (graph->has_no_threads)
        graph->threads = 0;
    LIST_EACH (each, &graph->edges) {
        struct edge *edge = *each;
        bool starts_here = (edge->from ? edge->from->node->unit->rank : 0) == graph->rank;
        bool ends_here = (edge->to ? edge->to->node->unit->rank : 0) == graph->rank;
        edge->is_outgoing = starts_here && !ends_here;
        edge->is_incoming = ends_here && !starts_here;
    }
    LIST_EACH (unit, &graph->units)
        (*unit)->successor = find_successor(*unit);
    pool_prepare(&graph->job, help);
    locale_t *locale = &graph->job.caller.locale; /* the host may free its own while the graph runs */
    if (*locale != LC_GLOBAL_LOCALE && !(*locale = duplocale(*locale)))
        fatal("out of memory for a graph's locale");
    if (is_observed)
        tally_graph_start(graph);
}

void begin_work(struct spar_graph *graph) {
    lock_acquire(&graph->lock);
    graph->is_started = true;
    LIST_EACH (unit, &graph->units)
        finish_if_due(graph, *unit);
    recruit(graph);
    lock_release(&graph->lock);
}

void end_work(struct spar_graph *graph) {
    lock_acquire(&graph->lock);
    graph->is_stopping = true;
    lock_release(&graph->lock);
    enum file_locks file_locks = release_file_locks(!exit_catcher);
    pool_dismiss(&graph->job);
    if (file_locks == FILE_LOCKS_RELEASED)
        retake_file_locks();
    if (graph->job.caller.locale != LC_GLOBAL_LOCALE)
        freelocale(graph->job.caller.locale);
    assert(!graph->running);
    LIST_EACH (unit, &graph->units) {
        while ((*unit)->continuations)
            admit_continuations(*unit, items_before_continuation(*unit));
        while ((*unit)->first)
            remove_first_task(*unit);
        free_spare_tasks(*unit);
    }
    LIST_EACH (each, &graph->edges) {
        struct edge *edge = *each;
        if (!edge->kept)
            drop_queue(typed_end(edge), &edge->items);
        if (edge->kept && edge->from && !edge->is_incoming)
            drop_items(edge->to, edge->kept, 1);
    }
    if (is_observed)
        tally_graph_end(graph);
}
