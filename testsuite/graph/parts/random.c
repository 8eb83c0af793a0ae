/* Usage: random FIRST-SEED COUNT.  Builds a random graph for each seed, cycles included, and prints what its exits give. */
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fuel never grows, and going round a cycle takes some. */
struct token {
    unsigned value;
    int fuel;
};

struct link {
    struct token token;
    size_t size;
    unsigned char *bytes SPAR_LEN("size");
    struct link *next;
};

typedef SPAR_OUT(struct token) tokens;

static struct token mixed(struct token token, unsigned other) {
    if (token.value % 997 == 0) usleep(300);
    return (struct token){(token.value ^ other) * 2654435761u >> 3, token.fuel};
}

SPAR_STAGE static struct token scramble(struct token a) { return mixed(a, 1); }

SPAR_STAGE_WITH("replicate(3)")
static void multiply(struct token a, tokens result) {
    for (unsigned i = 0; i < a.value % 3; i++) spar_emit(result, mixed(a, i));
}

SPAR_STAGE static void split(struct token a, tokens result, tokens other) {
    spar_emit(a.value % 5 ? result : other, mixed(a, 2));
}

SPAR_STAGE static struct token join(struct token a, struct token b) {
    return mixed(a.fuel < b.fuel ? a : b, a.value + 3 * b.value);
}

SPAR_STAGE_WITH("serial")
static struct token accumulate(struct token a, unsigned *state) { return mixed(a, *state = *state * 31 + a.value); }

SPAR_STAGE static struct token offset(struct token a, const unsigned *state) { return mixed(a, *state); }

SPAR_STAGE static void circle(struct token a, tokens result, tokens again) {
    a = mixed(a, 4);
    int goes_round = a.fuel > 0 && a.value % 4;
    a.fuel -= goes_round;
    spar_emit(goes_round ? again : result, a);
}

SPAR_STAGE static struct link *wrap(struct token a) {
    struct link *list = NULL;
    for (unsigned i = 0; i <= a.value % 3; i++) {
        struct link *link = malloc(sizeof *link);
        size_t size = a.value % 64 ? a.value % 9 + 1 : 40000;
        *link = (struct link){a, size, memset(malloc(size), (int)i + 1, size), list};
        list = link;
    }
    return list;
}

static void drop_list(void *item) {
    for (struct link *link = *(struct link **)item, *next; link; link = next)
        next = link->next, free(link->bytes), free(link);
}

SPAR_STAGE static struct token unwrap(struct link *a) {
    struct token token = a->token;
    for (const struct link *link = a; link; link = link->next)
        token = mixed(token, link->bytes[link->size - 1] + link->size);
    drop_list(&a);
    return token;
}

enum { MOST_NODES = 14, MOST_PORTS = 4 * MOST_NODES, NAME_BYTES = 32 };

static struct {
    struct spar_graph *graph;
    unsigned seed, states[MOST_NODES];
    int nodes, outputs, entrances, constants;
    struct {
        int parent; /* or -1 */
        int is_closed_to_feedback;
    } node[2 * MOST_NODES];
    struct {
        int node, is_used;
        char name[NAME_BYTES];
    } output[MOST_PORTS];
    char entrance[MOST_PORTS][NAME_BYTES], constant[MOST_NODES][NAME_BYTES];
} plan;

static int pick(int count) { return (int)((plan.seed = plan.seed * 1103515245 + 12345) >> 16) % count; }

static const char *port(int node, const char *name) {
    static char texts[4][NAME_BYTES];
    static unsigned turn;
    char *text = texts[turn++ % 4];
    snprintf(text, NAME_BYTES, "n%d%s", node, name);
    return text;
}

static void add_output(int node, const char *name) {
    plan.output[plan.outputs].node = node;
    strcpy(plan.output[plan.outputs++].name, port(node, name));
}

/* Returns the node that feeds the port, or -1 for the host. */
static int feed(int node, const char *name, int may_enter) {
    if (!plan.outputs || (may_enter && pick(3) == 0)) {
        spar_graph_entrance(plan.graph, strcpy(plan.entrance[plan.entrances++], port(node, name)));
        return -1;
    }
    int chosen = pick(3) ? plan.outputs - 1 : pick(plan.outputs);
    plan.output[chosen].is_used = 1;
    spar_graph_connect(plan.graph, plan.output[chosen].name, port(node, name));
    return plan.output[chosen].node;
}

static int add_node(const struct spar_node *code) {
    int node = plan.nodes++;
    spar_graph_add(plan.graph, port(node, ""), code);
    if (pick(14) == 0) spar_graph_limit(plan.graph, port(node, ""), pick(200));
    return node;
}

static void close_cycle(int node) {
    int target = node;
    for (int at = node, steps = pick(4); steps-- && (at = plan.node[at].parent) >= 0;)
        if (!plan.node[at].is_closed_to_feedback) target = at;
    plan.node[target].is_closed_to_feedback = 1;
    spar_graph_feed_back(plan.graph, port(node, ".again"), port(target, ".a"));
}

static void grow(void) {
    enum { SCRAMBLE, MULTIPLY, SPLIT, JOIN, ACCUMULATE, OFFSET, WRAP, CIRCLE, KINDS };
    const struct spar_node *codes[] = {SPAR_NODE(scramble),   SPAR_NODE(multiply), SPAR_NODE(split), SPAR_NODE(join),
                                       SPAR_NODE(accumulate), SPAR_NODE(offset),   SPAR_NODE(wrap),  SPAR_NODE(circle)};
    int kind = pick(6) ? pick(KINDS) : CIRCLE, node = add_node(codes[kind]);
    plan.node[node].parent = feed(node, ".a", 0);
    if (kind == JOIN) feed(node, ".b", 1);
    if (kind == SPLIT) add_output(node, ".other");
    if (kind == CIRCLE) close_cycle(node);
    if (kind == ACCUMULATE || kind == OFFSET) {
        spar_graph_entrance(plan.graph, strcpy(plan.constant[plan.constants++], port(node, ".state")));
        spar_graph_init_once(plan.graph, port(node, ".state"));
    }
    if (kind == WRAP) {
        int second = add_node(SPAR_NODE(unwrap));
        spar_graph_connect(plan.graph, port(node, ".result"), port(second, ".a"));
        spar_graph_on_drop(plan.graph, port(second, ".a"), drop_list);
        plan.node[second].parent = node, plan.node[second].is_closed_to_feedback = 1;
        node = second;
    }
    add_output(node, ".result");
}

static void send_all(int polls) {
    for (int i = 0; i < plan.constants; i++) {
        unsigned *state = &plan.states[i];
        *state = (unsigned)pick(100);
        if (spar_graph_send(plan.graph, plan.constant[i], &state) != SPAR_OK) abort();
    }
    for (int count = pick(4) ? pick(300) : pick(4); count--;)
        for (int i = 0; i < plan.entrances; i++) {
            struct token token = {(unsigned)pick(30000), pick(4)};
            enum spar_status status = polls ? spar_graph_try_send(plan.graph, plan.entrance[i], &token) : SPAR_AGAIN;
            if (status == SPAR_AGAIN) status = spar_graph_send(plan.graph, plan.entrance[i], &token);
            if (status != SPAR_OK) abort();
        }
}

static void drain(const char *name, int polls) {
    unsigned count = 0, hash = 0;
    enum spar_status status;
    for (struct token token;; count++, hash = hash * 31 + token.value) {
        status = polls ? spar_graph_try_receive(plan.graph, name, &token) : SPAR_AGAIN;
        if (status == SPAR_AGAIN) status = spar_graph_receive(plan.graph, name, &token);
        if (status != SPAR_OK) break;
    }
    printf(" %s: %u %u %s", name, count, hash,
           status == SPAR_END       ? "ended"
           : status == SPAR_STALLED ? "stalled"
                                    : "failed");
}

static void try_seed(unsigned seed) {
    memset(&plan, 0, sizeof plan);
    plan.seed = seed * 2654435761u;
    plan.graph = spar_graph_new("random");
    for (int nodes = 1 + pick(MOST_NODES); nodes--;) grow();
    for (int i = 0; i < plan.outputs; i++)
        if (!plan.output[i].is_used) spar_graph_exit(plan.graph, plan.output[i].name);
    spar_graph_set_room(plan.graph, 1 << 20);
    int polls = pick(2), abandons = pick(10) == 0;
    printf("%u:", seed);
    if (spar_graph_start(plan.graph) != SPAR_OK) {
        printf(" refused, %s", spar_graph_error(plan.graph));
    } else {
        send_all(polls);
        spar_graph_close(plan.graph, NULL);
        for (int i = 0; i < plan.outputs && !abandons; i++)
            if (!plan.output[i].is_used) drain(plan.output[i].name, polls);
        if (!abandons) printf("; %s", spar_graph_wait(plan.graph) == SPAR_OK ? "complete" : "incomplete");
    }
    printf("\n");
    spar_graph_free(plan.graph);
}

int main(int argc, char **argv) {
    for (int i = 0; argc == 3 && i < atoi(argv[2]); i++) try_seed((unsigned)(atoi(argv[1]) + i));
}
