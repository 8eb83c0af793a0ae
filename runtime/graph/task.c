#include "graph/task.h"

#include <stdlib.h>

#include "graph/edges.h"
#include "graph/tally.h"

enum { PATIENCE_NANOSECONDS = 200000, MOST_PENDING = 4096, FIRINGS_BETWEEN_LOOKS = 16 };

enum readiness { READY, LACKS_OUTSIDE_ITEM, BLOCKED };

struct task *new_task(struct spar_graph *graph, struct unit *unit) {
    struct task *task = unit->spare;
    if (task) {
        unit->spare = task->next;
        task->next = NULL;
        return task;
    }
    task = allocate_zeroed(sizeof *task + unit->slot_count * sizeof *task->slots);
    task->graph = graph;
    task->unit = unit;
    LIST_EACH (node, &unit->nodes)
        EACH_PORT (port, *node) {
            const struct task_slot empty = {.queue.type = port->described->type, .port = port};
            if (port->described->is_output)
                task->slots[port->slot] = empty;
            if (port->forward)
                task->slots[port->forward->slot] = empty;
            if (port->feedback)
                task->slots[port->feedback->slot] = empty;
        }
    return task;
}

void append_task(struct task *task) {
    struct unit *unit = task->unit;
    if (unit->first)
        unit->last->next = task;
    else
        unit->first = task;
    unit->last = task;
    unit->tasks++;
}

void retire_task(struct task *task) {
    if (task->state == TASK_EXITED)
        exit_cancel(&task->exit);
    if (task->continuation) {
        retire_task(task->continuation);
        task->continuation = NULL;
    }
    for (struct task_slot *slot = task->slots; slot < task->slots + task->unit->slot_count; slot++) {
        drop_queue(slot->port, &slot->queue);
        slot->routed = 0;
        slot->has_ended = false;
    }
    task->cursor = 0;
    task->next = task->unit->spare;
    task->unit->spare = task;
}

void free_spare_tasks(struct unit *unit) {
    for (struct task *task; (task = unit->spare); free(task)) {
        unit->spare = task->next;
        for (size_t i = 0; i < unit->slot_count; i++)
            free(task->slots[i].queue.bytes);
    }
}

size_t pending_items(const struct task *task) {
    size_t count = 0;
    LIST_EACH (edge, &task->unit->outputs)
        count += items_in(&task->slots[(*edge)->from->slot].queue);
    return count;
}

size_t items_held(const struct task *task, const edge_list *edges) {
    size_t count = 0;
    LIST_EACH (edge, edges)
        count += items_in(&task->slots[(*edge)->slot].queue);
    return count;
}

/* Feedback comes first.  From outside the cycle, such a port gets items only through begin_round. */
static const struct edge *next_edge(const struct task *task, const struct port *port) {
    if (!port->feedback)
        return port->forward;
    bool has_inner_choice = port->forward && port->forward->is_inner;
    return has_inner_choice && !items_in(&task->slots[port->feedback->slot].queue) ? port->forward : port->feedback;
}

static void fire(struct task *task, struct node *node) {
    void *arguments[SPAR_MOST_PORTS], **next = arguments;
    EACH_PORT (port, node) {
        if (port->described->is_output || port->is_once) {
            *next++ = port->is_once ? port->forward->kept : (void *)&task->slots[port->slot].queue;
            continue;
        }
        struct item_queue *queue = &task->slots[next_edge(task, port)->slot].queue;
        *next++ = item_at(queue, 0);
        remove_items(queue, 1);
    }
    node->code->fire(arguments);
}

/* A cycle */

static enum readiness readiness_of(const struct task *task, struct node *node) {
    enum readiness readiness = is_spent(node) ? BLOCKED : READY;
    EACH_PORT (port, node) {
        if (port->described->is_output || port->is_once)
            continue;
        const struct edge *edge = next_edge(task, port);
        const struct task_slot *slot = &task->slots[edge->slot];
        if (items_in(&slot->queue))
            continue;
        if (edge->is_inner || slot->has_ended)
            return BLOCKED;
        if (readiness == READY)
            readiness = LACKS_OUTSIDE_ITEM;
    }
    return readiness;
}

/* The order of the firings shows only where two inner edges meet.  Then the node furthest downstream goes first, even
   if it must wait for the outside. */
static struct node *choose_node(struct task *task) {
    const struct unit *unit = task->unit;
    size_t count = unit->nodes.count;
    for (size_t tried = 0; tried < count; tried++) {
        size_t index = unit->is_nested ? count - 1 - tried : task->cursor;
        task->cursor = index + 1 < count ? index + 1 : 0;
        enum readiness readiness = readiness_of(task, unit->nodes.items[index]);
        if (readiness == READY)
            return unit->nodes.items[index];
        if (readiness == LACKS_OUTSIDE_ITEM && unit->is_nested)
            break;
    }
    return NULL;
}

static bool is_gate(const struct edge *input) {
    return input->to->feedback && !is_spent(input->to->node);
}

/* Once the cycle is empty, each port with a feedback edge lets one item in. */
static bool begin_round(struct task *task) {
    const struct unit *unit = task->unit;
    bool has_gate = false;
    LIST_EACH (input, &unit->inputs) {
        if (is_gate(*input) && !items_in(&task->slots[(*input)->slot].queue))
            return false;
        has_gate |= is_gate(*input);
    }
    if (!has_gate || items_held(task, &unit->inner))
        return false;
    LIST_EACH (input, &unit->inputs) {
        struct item_queue *waiting = &task->slots[(*input)->slot].queue;
        if (!is_gate(*input))
            continue;
        append_items(&task->slots[(*input)->to->feedback->slot].queue, item_at(waiting, 0), 1);
        remove_items(waiting, 1);
    }
    task->rounds += unit->has_rounds;
    return true;
}

/* Returns false if an inner edge is past its limit. */
static bool route_outputs(struct task *task, struct node *node) {
    bool fits = true;
    EACH_PORT (port, node) {
        struct task_slot *slot = &task->slots[port->slot];
        size_t count = port->described->is_output ? items_in(&slot->queue) - slot->routed : 0;
        if (!count)
            continue;
        LIST_EACH (edge, &port->edges) {
            if (!(*edge)->is_inner)
                continue;
            struct item_queue *queue = &task->slots[(*edge)->slot].queue;
            append_items(queue, item_at(&slot->queue, slot->routed), count);
            fits &= items_in(queue) == 1 || items_in(queue) <= most_items_on(task->graph, *edge);
        }
        if (port->leaves_unit)
            slot->routed += count;
        else
            remove_items(&slot->queue, count);
    }
    return fits;
}

static void drop_for_spent(struct task *task, const edge_list *edges) {
    LIST_EACH (edge, edges)
        if (is_spent((*edge)->to->node))
            drop_queue((*edge)->to, &task->slots[(*edge)->slot].queue);
}

static enum task_state step_cycle(struct task *task) {
    const struct unit *unit = task->unit;
    struct node *node;
    do {
        if (unit->has_limits) {
            drop_for_spent(task, &unit->inner);
            drop_for_spent(task, &unit->inputs);
        }
    } while (!(node = choose_node(task)) && begin_round(task));
    if (!node)
        return items_held(task, &unit->inner) || items_held(task, &unit->inputs) ? TASK_WAITING : TASK_DONE;
    int64_t start = node->totals ? now_nanoseconds() : 0;
    fire(task, node);
    if (node->totals)
        tally_firings(node, 1, start);
    if (unit->has_limits)
        node->firings++;
    task->rounds += !unit->has_rounds;
    return route_outputs(task, node) ? TASK_RUNNING : TASK_OVERFLOWED;
}

static enum task_state step_lone_node(struct task *task) {
    fire(task, task->unit->nodes.items[0]);
    task->rounds++;
    return --task->quota ? TASK_RUNNING : TASK_DONE;
}

/* A cycle with rounds that has nothing to show keeps its thread, and so its cache. */
static bool should_pause(const struct task *task, int64_t start) {
    size_t pending = pending_items(task);
    if (pending >= MOST_PENDING || atomic_load_explicit(&task->graph->is_stopping, memory_order_relaxed))
        return true;
    return (pending || task->unit->replicas == 1) && now_nanoseconds() - start > PATIENCE_NANOSECONDS;
}

static int fire_for_a_while(void *context, struct spar_cursor *unused) {
    (void)unused;
    struct task *task = context;
    int64_t start = now_nanoseconds();
    for (size_t firings = 1;; firings++) {
        enum task_state state = task->unit->is_cycle ? step_cycle(task) : step_lone_node(task);
        if (state != TASK_RUNNING)
            return state;
        bool looks = firings % FIRINGS_BETWEEN_LOOKS == 0 || (firings & (firings - 1)) == 0;
        if (looks && should_pause(task, start))
            return TASK_PAUSED;
    }
}

enum task_state run_task(struct task *task) {
    int outcome = call_catching_exit(fire_for_a_while, task, NULL, &task->exit);
    return outcome == CALLED_EXIT ? TASK_EXITED : (enum task_state)outcome;
}
