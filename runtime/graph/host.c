/* The calls that the host makes while a graph runs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/file-locks.h"
#include "core/interposers.h"
#include "core/settings.h"
#include "graph/edges.h"
#include "graph/root.h"
#include "graph/schedule.h"
#include "graph/stalls.h"
#include "summaries/loaded.h"

enum { DOZE_NANOSECONDS = 1000000 };

static bool needs_no_threads(const struct spar_graph *graph) {
    LIST_OF(struct spar_assumptions *) assumed = {0};
    bool is_serial = false;
    LIST_EACH (node, &graph->nodes) {
        is_serial |= (*node)->code->flags & SPAR_NODE_NO_THREADS;
        LIST_APPEND(&assumed, (*node)->code->assumptions);
    }
    is_serial = is_serial || must_fire_in_order(graph->name, assumed.items, assumed.count);
    free(assumed.items);
    return is_serial;
}

enum spar_status spar_graph_start(struct spar_graph *graph) {
    if (!graph || graph->has_failed)
        return SPAR_ERROR;
    if (graph->is_started)
        return set_error(graph, "it has started already");
    if (!check_ports(graph) || !form_units(graph) || !check_units(graph))
        return SPAR_ERROR;
    int saved_errno = errno;
    graph->has_no_threads = needs_no_threads(graph);
    rebind_exit();
    bool has_ranks = place_units(graph);
    prepare_schedule(graph);
    if (has_ranks)
        open_ranks(graph);
    begin_work(graph);
    errno = saved_errno;
    return SPAR_OK;
}

void spar_graph_free(struct spar_graph *graph) {
    if (!graph)
        return;
    int saved_errno = errno;
    if (graph->relay)
        close_ranks(graph);
    else if (graph->is_started)
        end_work(graph);
    free_graph(graph);
    errno = saved_errno;
}

/* Waiting.  A null edge stands for the end of the whole graph. */

static bool is_ready(struct spar_graph *graph, const struct edge *edge) {
    if (!edge)
        return are_all_finished(graph) && (!graph->relay || (are_ranks_idle(graph) && wave_of(graph)->are_finished));
    return edge->from ? items_in(&edge->items) || edge->has_ended : !is_full(graph, edge);
}

static bool any_exit_has_items(const struct spar_graph *graph) {
    LIST_EACH (edge, &graph->host_edges)
        if (!(*edge)->to && items_in(&(*edge)->items))
            return true;
    return false;
}

static bool any_entrance_has_room(const struct spar_graph *graph) {
    LIST_EACH (edge, &graph->host_edges)
        if (!(*edge)->from && !(*edge)->has_ended && !is_full(graph, *edge))
            return true;
    return false;
}

/* All that came before it has been received, or cannot be. */
static void carry_out_exit(struct spar_graph *graph) {
    int unit = last_exiting_unit(graph), remote = graph->relay ? wave_of(graph)->exiting_unit : -1;
    if (unit < 0 && remote < 0)
        return;
    struct exit_call *call = remote > unit ? &wave_of(graph)->exit : &graph->units.items[unit]->first->exit;
    struct exit_call taken = *call;
    call->file = call->message = NULL;
    set_error(graph, "a node has called exit");
    graph->has_failed = true;
    lock_release(&graph->lock);
    exit_resume(taken);
}

static bool make_more_room(struct spar_graph *graph) {
    bool elsewhere = graph->relay && wave_of(graph)->may_grow;
    if (!find_more_room(graph, true) && !elsewhere)
        return false;
    if (elsewhere)
        grow_on_ranks(graph);
    wake_hosts(graph);
    recruit(graph);
    return true;
}

static enum spar_status report_stall(struct spar_graph *graph, const struct edge *edge) {
    char text[MESSAGE_BYTES] = "";
    describe_stall(graph, text);
    const char *elsewhere = graph->relay ? wave_of(graph)->stall : "";
    set_error(graph, "it is stalled while the host waits %s%s%s: %s%s%s", edge ? "at '" : "for its end",
              edge ? typed_end(edge)->name : "", edge ? "'" : "", text, *text && *elsewhere ? "; " : "", elsewhere);
    return SPAR_STALLED;
}

/* In an idle graph.  Edges grow only if the host can do nothing else, so that an unread exit holds the graph back.
   Returns SPAR_OK if something has changed. */
static enum spar_status resolve_idleness(struct spar_graph *graph, struct edge *edge, bool waits) {
    bool may_receive = any_exit_has_items(graph);
    bool is_stuck =
        (waits && graph->blocked_hosts + 1 >= graph->hosts) || (!may_receive && !any_entrance_has_room(graph));
    if (!is_stuck && may_receive)
        return SPAR_AGAIN;
    carry_out_exit(graph);
    if (is_stuck && edge)
        edge->is_awaited = true;
    if (make_more_room(graph))
        return SPAR_OK;
    return is_stuck ? report_stall(graph, edge) : SPAR_AGAIN;
}

/* A host that wakes while every CPU works takes one from a helper, so with cheap items it first dozes.  Needs the lock,
   and releases it meanwhile. */
static void block(struct spar_graph *graph, bool is_first) {
    unsigned seen = graph->wakeups;
    bool has_free_cpu = graph->helpers < cpu_count();
    bool dozes =
        is_first && !has_free_cpu && !graph->relay && graph->hosts == 1 && graph->highest_cost < DOZE_NANOSECONDS;
    graph->hosts_doze = dozes && (graph->hosts_doze || !graph->blocked_hosts);
    graph->blocked_hosts++;
    lock_release(&graph->lock);
    enum file_locks file_locks = release_file_locks(!exit_catcher);
    if (graph->relay) {
        int64_t nap = exchange_with_ranks();
        if (nap)
            sleep_while_equal(&graph->wakeups, seen, nap);
    } else {
        for (int64_t start = now_nanoseconds();
             has_free_cpu && graph->wakeups == seen && keep_spinning(start, SPIN_NANOSECONDS);) {}
        if (graph->wakeups == seen)
            sleep_while_equal(&graph->wakeups, seen, dozes ? DOZE_NANOSECONDS : FOREVER);
    }
    if (file_locks == FILE_LOCKS_RELEASED)
        retake_file_locks();
    lock_acquire(&graph->lock);
    if (graph->wakeups == seen)
        graph->blocked_hosts--;
}

static enum spar_status await(struct spar_graph *graph, struct edge *edge, bool waits) {
    for (bool has_exchanged = !graph->relay, has_blocked = false; !graph->has_failed && !is_ready(graph, edge);) {
        if (!graph->helpers && work_once(graph))
            continue;
        if (edge && waits)
            edge->is_awaited = true;
        if (is_idle(graph) && (!graph->relay || are_ranks_idle(graph))) {
            enum spar_status status = is_ready(graph, edge) ? SPAR_OK : resolve_idleness(graph, edge, waits);
            if (status == SPAR_OK)
                continue;
            if (status == SPAR_STALLED)
                return status;
        }
        if (waits) {
            block(graph, !has_blocked);
            has_blocked = true;
        } else if (has_exchanged) {
            return SPAR_AGAIN;
        } else {
            lock_release(&graph->lock);
            exchange_with_ranks();
            has_exchanged = true;
            lock_acquire(&graph->lock);
        }
    }
    if (edge && !graph->blocked_hosts)
        edge->is_awaited = false;
    return graph->has_failed ? SPAR_ERROR : SPAR_OK;
}

/* The calls */

/* Takes the lock, unless it returns false. */
static bool enter(struct spar_graph *graph, int *saved_errno) {
    *saved_errno = errno;
    if (!graph)
        return false;
    lock_acquire(&graph->lock);
    if (graph->is_started && !graph->has_failed)
        return true;
    if (!graph->has_failed)
        set_error(graph, "it has not started; call spar_graph_start first");
    lock_release(&graph->lock);
    return false;
}

static enum spar_status leave(struct spar_graph *graph, enum spar_status status, int saved_errno) {
    recruit(graph);
    lock_release(&graph->lock);
    if (graph->relay)
        exchange_if_due();
    errno = saved_errno;
    return status;
}

static struct edge *find_edge(struct spar_graph *graph, const char *name, bool is_exit,
                              const struct spar_item_type *type) {
    LIST_EACH (each, &graph->host_edges) {
        struct edge *edge = *each;
        if (!name || !edge->to != is_exit || strcmp(typed_end(edge)->name, name) != 0)
            continue;
        if (!type || type->key == edge->items.type->key)
            return edge;
        set_error(graph, "'%s' carries %s, but the host's item is %s; give them one type", name, edge->items.type->name,
                  type->name);
        return NULL;
    }
    const char *kind = is_exit ? "exit" : "entrance";
    set_error(graph, "'%s' is no %s; name it with spar_graph_%s before the start", name ? name : "", kind, kind);
    return NULL;
}

enum spar_status spar_graph_send_(struct spar_graph *graph, const char *entrance, const void *item,
                                  const struct spar_item_type *type, int waits) {
    int saved_errno = errno;
    if (graph && graph->relay)
        update_ranks(graph);
    errno = saved_errno;
    if (!enter(graph, &saved_errno))
        return SPAR_ERROR;
    struct edge *edge = find_edge(graph, entrance, false, type);
    enum spar_status status = edge ? SPAR_OK : SPAR_ERROR;
    if (edge && !item)
        status = set_error(graph, "the item for '%s' is a null pointer", entrance);
    else if (edge && !edge->has_ended)
        status = await(graph, edge, waits);
    if (status == SPAR_OK && edge->has_ended)
        status = set_error(graph, "'%s' is closed; close it after its last item", entrance);
    if (status == SPAR_OK)
        edge_add(graph, edge, (void *)item, 1);
    return leave(graph, status, saved_errno);
}

enum spar_status spar_graph_receive_(struct spar_graph *graph, const char *exit_port, void *item,
                                     const struct spar_item_type *type, int waits) {
    int saved_errno;
    if (!enter(graph, &saved_errno))
        return SPAR_ERROR;
    struct edge *edge = find_edge(graph, exit_port, true, type);
    enum spar_status status = SPAR_ERROR;
    if (edge && !item)
        set_error(graph, "the place for an item of '%s' is a null pointer", exit_port);
    else if (edge)
        status = await(graph, edge, waits);
    if (status == SPAR_OK && !items_in(&edge->items))
        status = SPAR_END;
    if (status == SPAR_OK) {
        memcpy(item, item_at(&edge->items, 0), type->size);
        edge_take(graph, edge, 1);
    }
    return leave(graph, status, saved_errno);
}

static void close_all(struct spar_graph *graph) {
    LIST_EACH (edge, &graph->host_edges)
        if (!(*edge)->from)
            end_edge(graph, *edge);
    wake_hosts(graph);
}

enum spar_status spar_graph_close(struct spar_graph *graph, const char *entrance) {
    int saved_errno;
    if (!enter(graph, &saved_errno))
        return SPAR_ERROR;
    struct edge *edge = entrance ? find_edge(graph, entrance, false, NULL) : NULL;
    if (edge) {
        end_edge(graph, edge);
        wake_hosts(graph);
    }
    if (!entrance)
        close_all(graph);
    return leave(graph, edge || !entrance ? SPAR_OK : SPAR_ERROR, saved_errno);
}

enum spar_status spar_graph_wait(struct spar_graph *graph) {
    int saved_errno;
    if (!enter(graph, &saved_errno))
        return SPAR_ERROR;
    close_all(graph);
    recruit(graph);
    return leave(graph, await(graph, NULL, true), saved_errno);
}

enum spar_status spar_graph_set_hosts(struct spar_graph *graph, int threads) {
    if (!graph)
        return SPAR_ERROR;
    lock_acquire(&graph->lock);
    if (threads > 0) {
        graph->hosts = (unsigned)threads;
        wake_hosts(graph);
    }
    if (threads <= 0 && !graph->has_failed)
        set_error(graph, "it has %d host threads; give 1 or more", threads);
    enum spar_status status = threads > 0 && !graph->has_failed ? SPAR_OK : SPAR_ERROR;
    lock_release(&graph->lock);
    return status;
}
