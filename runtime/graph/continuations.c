#include "graph/continuations.h"

#include <assert.h>

#include "graph/task.h"

/* Its tasks may run in any order and any number. */
static bool is_unconstrained(const struct unit *unit) {
    return !unit->replicas && !unit->has_limits;
}

struct unit *find_successor(const struct unit *unit) {
    const struct port *input = unit->outputs.count == 1 ? unit->outputs.items[0]->to : NULL;
    if (!input || input->is_once || unit->replicas == 1)
        return NULL;
    struct unit *next = input->node->unit;
    return next->rank == unit->rank && next->inputs.count == 1 && is_unconstrained(next) ? next : NULL;
}

struct task *add_continuation(struct task *task) {
    const struct edge *edge = task->unit->outputs.items[0];
    struct task *continuation = task->continuation = new_task(task->graph, task->unit->successor);
    struct item_queue *outputs = &task->slots[edge->from->slot].queue;
    continuation->quota = items_in(outputs);
    append_items(&continuation->slots[edge->slot].queue, item_at(outputs, 0), continuation->quota);
    remove_items(outputs, continuation->quota);
    return continuation;
}

void pass_continuation_on(struct task *task) {
    struct task *continuation = task->continuation, **place = &continuation->unit->continuations;
    task->continuation = NULL;
    continuation->items_ahead = items_in(&continuation->unit->inputs.items[0]->items);
    for (; *place; place = &(*place)->next)
        continuation->items_ahead -= (*place)->items_ahead;
    *place = continuation;
    admit_continuations(continuation->unit, 0);
}

size_t items_before_continuation(const struct unit *unit) {
    return unit->continuations ? unit->continuations->items_ahead : SIZE_MAX;
}

void admit_continuations(struct unit *unit, size_t taken) {
    assert(taken <= items_before_continuation(unit));
    if (unit->continuations)
        unit->continuations->items_ahead -= taken;
    for (struct task *continuation; (continuation = unit->continuations) && !continuation->items_ahead;) {
        unit->continuations = continuation->next;
        continuation->next = NULL;
        append_task(continuation);
    }
}
