#include "graph/stalls.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/statistics.h"
#include "graph/edges.h"

bool find_more_room(struct spar_graph *graph, bool grows) {
    bool has_found = false;
    LIST_EACH (each, &graph->edges) {
        struct edge *edge = *each;
        if (!is_full(graph, edge) || edge->fill >= most_items_on(graph, edge) || (!edge->from && !edge->is_awaited))
            continue;
        if (grows) {
            edge->grown = 2 * edge->fill;
            graph->epoch++;
        }
        has_found = true;
    }
    return has_found;
}

__attribute__((format(printf, 2, 3))) static void add_clause(char text[static MESSAGE_BYTES], const char *format, ...) {
    size_t length = strlen(text);
    if (length)
        length += (size_t)snprintf(text + length, MESSAGE_BYTES - length, "; ");
    va_list arguments;
    va_start(arguments, format);
    if (length < MESSAGE_BYTES)
        vsnprintf(text + length, MESSAGE_BYTES - length, format, arguments);
    va_end(arguments);
}

static size_t items_on(const struct unit *unit, const struct edge *edge) {
    size_t count = edge ? items_in(&edge->items) : 0;
    for (const struct task *task = unit->first; edge && task; task = task->next)
        count += items_in(&task->slots[edge->slot].queue);
    return count;
}

static void describe_input(const struct unit *unit, const struct port *port, char text[static MESSAGE_BYTES]) {
    const struct edge *edge = port->forward;
    size_t count = items_on(unit, edge), fed_back = items_on(unit, port->feedback);
    if (port->is_once && edge->kept)
        return;
    if (count && port->feedback && !edge->is_inner)
        add_clause(text, "'%s' holds %s for the next round of its cycle", port->name, COUNT_TEXT(count, "item"));
    else if (count + fed_back)
        add_clause(text, "'%s' holds %s", port->name, COUNT_TEXT(count + fed_back, "item"));
    else
        add_clause(text, "'%s' waits%s", port->name,
                   edge && edge->has_ended ? ", though its input has ended"
                   : edge && !edge->from   ? " for the host to send or close"
                                           : "");
}

static void describe_full_edge(const struct edge *edge, size_t count, char text[static MESSAGE_BYTES]) {
    add_clause(text, "the %s '%s' is full at %s, so %s raise spar_graph_set_room", edge->to ? "edge into" : "exit",
               typed_end(edge)->name, COUNT_TEXT(count, "item"),
               edge->to ? "take from it sooner or" : "receive from it or");
}

void describe_stall(const struct spar_graph *graph, char text[static MESSAGE_BYTES]) {
    LIST_EACH (each, &graph->edges) {
        const struct edge *edge = *each;
        size_t count = edge->is_inner ? items_on(edge->to->node->unit, edge) : edge->fill;
        if (count >= most_items_on(graph, edge))
            describe_full_edge(edge, count, text);
    }
    LIST_EACH (unit, &graph->units) {
        if (!is_here(graph, *unit) || (*unit)->is_finished)
            continue;
        LIST_EACH (node, &(*unit)->nodes)
            EACH_PORT (port, *node)
                if (!port->described->is_output && !is_spent(*node))
                    describe_input(*unit, port, text);
    }
}

int last_exiting_unit(const struct spar_graph *graph) {
    for (size_t i = graph->units.count; i--;) {
        const struct task *next = graph->units.items[i]->first;
        if (next && next->state == TASK_EXITED)
            return (int)i;
    }
    return -1;
}
