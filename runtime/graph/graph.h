/* A graph, as it is built and as it runs.  docs/runtime.md describes how the parts work together.

   The nodes of a cycle form one unit, and every other node a unit of its own.  Units form no cycle.  A task is some
   consecutive firings of a unit, on items that it has taken out of the edges; it needs no lock while it runs. */
#ifndef SPAR_GRAPH_GRAPH_H
#define SPAR_GRAPH_GRAPH_H

#include <spar.h>

#include "core/lists.h"
#include "core/pool.h"
#include "core/wait.h"
#include "graph/queue.h"
#include "stream/run.h"

enum { MOST_NODES = 4096, MESSAGE_BYTES = 1024 };

#define NO_LIMIT UINT64_MAX

struct port {
    struct node *node;
    const struct spar_port *described;
    char *name; /* "node.port" */
    bool is_once;
    void (*drop)(void *item);
    struct edge *forward, *feedback; /* into an input */
    LIST_OF(struct edge *) edges;    /* out of an output */
    size_t slot;                     /* of an output, among a task's queues */
    bool leaves_unit;
};

struct node {
    char *name;
    const struct spar_node *code;
    size_t number;
    uint64_t limit, firings; /* the second counts those claimed; in a cycle, those made by its one task */
    struct unit *unit;
    struct node_totals *totals; /* null unless the process is observed */
    struct port ports[];
};

struct edge {
    struct port *from, *to; /* null for the host */
    bool is_feedback;
    bool is_inner;                 /* to a unit: its items lie in the task, and the rest is unused */
    size_t slot;                   /* among the queues of the task that takes its items */
    bool is_outgoing, is_incoming; /* its other end is on another rank */

    struct item_queue items;
    size_t fill;  /* where its producer is: the items that are not known to have been taken */
    size_t grown; /* the room that stalls have given it */
    bool has_ended, is_unwanted, is_awaited;
    void *kept;    /* an init-once port's item */
    size_t credit; /* taken, and not yet reported to the producer's rank */
    bool has_sent_end;
};

enum task_state {
    TASK_RUNNING,
    TASK_PAUSED,  /* to pass its outputs on */
    TASK_WAITING, /* a cycle holds items, and cannot fire */
    TASK_DONE,
    TASK_OVERFLOWED,
    TASK_EXITED
};

struct task_slot {
    struct item_queue queue;
    const struct port *port; /* for its type and its drop */
    size_t routed;           /* of an output: the items that inner edges have had */
    bool has_ended;          /* of an edge from outside: it has no more to give */
};

struct task {
    struct spar_graph *graph;
    struct unit *unit;
    struct task *next;
    enum task_state state;
    size_t quota;  /* of a lone node: the firings left */
    size_t cursor; /* in a cycle: the node to try first */
    size_t rounds; /* since it was last claimed; in a cycle without rounds, the firings */
    struct task *continuation;
    size_t items_ahead; /* of a continuation that waits for its turn: those on the edge between it and the one before */
    struct exit_call exit;
    struct task_slot slots[];
};

typedef LIST_OF(struct edge *) edge_list;

struct unit {
    LIST_OF(struct node *) nodes; /* upstream first */
    edge_list inputs, outputs;    /* from and to the outside; without those of init-once ports, which are `constants` */
    edge_list constants, inner;
    size_t slot_count;
    bool is_cycle, is_nested, has_limits;
    bool has_rounds;   /* each takes one item from every input, and needs nothing from the others */
    unsigned replicas; /* the most tasks that may run at once */
    int rank;
    struct unit *successor; /* see continuations.h */

    bool is_finished;
    struct task *first, *last, *spare; /* the first is the oldest, whose outputs may be passed on */
    struct task *continuations;        /* passed on, but behind items that are still on the edge */
    unsigned tasks, running;
    struct meter meter; /* by the round */
};

struct spar_graph {
    struct job job;
    char *name;
    LIST_OF(struct node *) nodes;
    edge_list edges, host_edges;
    LIST_OF(struct unit *) units; /* upstream first */
    size_t most_items;            /* on an edge; 0 for the default */
    unsigned hosts, threads;
    bool has_no_threads; /* its nodes fire one at a time, on the threads that send and receive */
    int rank;
    struct relay *relay; /* null unless other ranks have some units */
    event *relay_event;  /* on those ranks: rings when there is something to send */

    light_lock lock; /* guards the rest, and what changes in the edges and units */
    bool is_started, has_failed;
    atomic_bool is_stopping;
    char message[MESSAGE_BYTES];
    unsigned helpers, arriving, running, claims;
    float highest_cost, highest_remote_cost; /* of the units' rounds, in nanoseconds; 0 while that is not known */
    uint64_t epoch;                          /* counts the changes */
    unsigned blocked_hosts;                  /* since the last wake-up */
    bool hosts_doze;                         /* they will wake soon by themselves, so an exit may gather items */
    atomic_uint wakeups;
};

static inline const struct port *typed_end(const struct edge *edge) {
    return edge->to ? edge->to : edge->from;
}
static inline bool is_spent(const struct node *node) {
    return node->firings == node->limit;
}
static inline bool is_here(const struct spar_graph *graph, const struct unit *unit) {
    return unit->rank == graph->rank;
}

#define EACH_PORT(each, node)                                                                                          \
    for (struct port *each = (node)->ports; each < (node)->ports + (node)->code->port_count; each++)

/* build.c */
__attribute__((format(printf, 2, 3))) enum spar_status set_error(struct spar_graph *graph, const char *format, ...);
void *allocate_zeroed(size_t bytes);
struct node *add_node(struct spar_graph *graph, const char *name, const struct spar_node *code);
void add_edge(struct spar_graph *graph, struct port *from, struct port *to, bool is_feedback);
void free_graph(struct spar_graph *graph);

/* checks.c and units.c: each returns false after set_error. */
bool check_ports(struct spar_graph *graph);
bool form_units(struct spar_graph *graph);
bool check_units(struct spar_graph *graph);

#endif
