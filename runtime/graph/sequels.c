#include "graph/sequels.h"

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

struct task *add_sequel(struct task *task) {
    const struct edge *edge = task->unit->outputs.items[0];
    struct task *sequel = task->sequel = new_task(task->graph, task->unit->successor);
    struct item_queue *outputs = &task->slots[edge->from->slot].queue;
    sequel->quota = items_in(outputs);
    append_items(&sequel->slots[edge->slot].queue, item_at(outputs, 0), sequel->quota);
    remove_items(outputs, sequel->quota);
    return sequel;
}

void pass_sequel_on(struct task *task) {
    struct task *sequel = task->sequel, **place = &sequel->unit->sequels;
    task->sequel = NULL;
    sequel->items_ahead = items_in(&sequel->unit->inputs.items[0]->items);
    for (; *place; place = &(*place)->next)
        sequel->items_ahead -= (*place)->items_ahead;
    *place = sequel;
    admit_sequels(sequel->unit, 0);
}

size_t items_before_sequel(const struct unit *unit) {
    return unit->sequels ? unit->sequels->items_ahead : SIZE_MAX;
}

void admit_sequels(struct unit *unit, size_t taken) {
    if (unit->sequels)
        unit->sequels->items_ahead -= taken;
    for (struct task *sequel; (sequel = unit->sequels) && !sequel->items_ahead;) {
        unit->sequels = sequel->next, sequel->next = NULL;
        append_task(sequel);
    }
}
