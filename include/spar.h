/* SPar's annotations as macros.  Without the plugin, and under any other compiler, they vanish and leave the
   sequential program, with no warning about unknown attributes or pragmas.

       SPAR_STAGE void compress(struct block *b);
       SPAR_STAGE_WITH("replicate(8)") void fetch(struct block *b);

       SPAR_STREAM
       while ((b = read_block(in)) != NULL) { ... }

       SPAR_GPU_WITH(collapse(2))
       for (y = 0; y < height; y++) ...

   An attribute's options are one string.  A pragma's clauses are bare, with spaces and no commas between them, since
   C89 has no variadic macros.  No semicolon follows a pragma's macro. */
#ifndef SPAR_H
#define SPAR_H

#ifdef _SPAR
#define SPAR_ATTRIBUTE_(attribute) __attribute__((attribute))
#define SPAR_PRAGMA_(words) _Pragma(#words)
#else
#define SPAR_ATTRIBUTE_(attribute)
#define SPAR_PRAGMA_(words)
#endif

/* Before a function's declaration or definition. */
#define SPAR_STAGE SPAR_ATTRIBUTE_(__spar_stage__)
#define SPAR_STAGE_WITH(options) SPAR_ATTRIBUTE_(__spar_stage__(options))

/* Before a loop. */
#define SPAR_STREAM SPAR_PRAGMA_(spar stream)
#define SPAR_STREAM_WITH(clauses) SPAR_PRAGMA_(spar stream clauses)
#define SPAR_GPU SPAR_PRAGMA_(spar gpu)
#define SPAR_GPU_WITH(clauses) SPAR_PRAGMA_(spar gpu clauses)

/* After the name of a pointer member, parameter or global. */
#define SPAR_LEN(count) SPAR_ATTRIBUTE_(__spar_len__(count))

/* After the word struct or union, or after its closing brace. */
#define SPAR_CODEC(functions) SPAR_ATTRIBUTE_(__spar_codec__(functions))

/* Before a function that may take the place of another. */
#define SPAR_VARIANT(fallback, assumptions) SPAR_ATTRIBUTE_(__spar_variant__(fallback, assumptions))

/* For a program that calls MPI_Init itself.  Every rank of an MPI_Comm calls one of the first two: those that serve
   run stages for the one that attaches, and return when it detaches. */
#ifdef _SPAR
#ifdef __cplusplus
extern "C" {
#endif
void spar_mpi_serve(void *communicator);
void spar_mpi_attach(void *communicator);
void spar_mpi_detach(void);
#ifdef __cplusplus
}
#endif
#else
#define spar_mpi_serve(communicator) ((void)(communicator))
#define spar_mpi_attach(communicator) ((void)(communicator))
#define spar_mpi_detach() ((void)0)
#endif

/* Graphs of stage functions.  They need C99 or C++11, and the plugin, on any back end; docs/graphs.md is their manual.

       SPAR_STAGE static void split(long n, SPAR_OUT(long) even, SPAR_OUT(long) odd) { spar_emit(n % 2 ? odd : even, n); }

       spar_graph_add(graph, "split", SPAR_NODE(split));
       spar_graph_connect(graph, "split.odd", "triple.n");

   A port is named "node.parameter"; a function's result is the output "node.result". */
#if (defined __cplusplus && __cplusplus >= 201103L) || (defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L)

#ifdef __cplusplus
extern "C" {
#endif

struct spar_graph;
struct spar_node;
struct spar_output;
struct spar_item_type;

enum spar_status {
    SPAR_OK,
    SPAR_AGAIN,   /* a try_ call would have to wait */
    SPAR_END,     /* the exit has no more items */
    SPAR_STALLED, /* the call would wait for ever; the graph is unharmed */
    SPAR_ERROR
};

/* The type of a parameter that is an output port.  Every other parameter is an input. */
#define SPAR_OUT(type) __typeof__(__typeof__(type) *(**)(struct spar_output *))

/* Sends a value, and gives away what it points to. */
#define spar_emit(port, ...)                                                                                           \
    do {                                                                                                               \
        __typeof__(*(*(port))(0)) spar_value_ = (__VA_ARGS__);                                                         \
        __builtin_memcpy(spar_graph_emit_((struct spar_output *)(void *)(port)), &spar_value_, sizeof spar_value_);    \
    } while (0)

#ifdef _SPAR
#define SPAR_NODE(function) spar_describe_node_((void (*)(void))(function))
#else
#define SPAR_NODE(function)                                                                                            \
    ((const struct spar_node *)sizeof(struct { int graphs_need_the_flag_fplugin_spar_so : -1; }))
#endif

/* Building.  After a failure the rest fail too, so it is enough to check spar_graph_start. */
struct spar_graph *spar_graph_new(const char *name);
enum spar_status spar_graph_add(struct spar_graph *graph, const char *node, const struct spar_node *code);
enum spar_status spar_graph_connect(struct spar_graph *graph, const char *output, const char *input);
enum spar_status spar_graph_feed_back(struct spar_graph *graph, const char *output, const char *input);
enum spar_status spar_graph_entrance(struct spar_graph *graph, const char *input);
enum spar_status spar_graph_exit(struct spar_graph *graph, const char *output);
enum spar_status spar_graph_init_once(struct spar_graph *graph, const char *input);
enum spar_status spar_graph_limit(struct spar_graph *graph, const char *node, long long firings);

/* `release` gets the address of each item of this port's type that the graph drops.  It must not call the graph. */
enum spar_status spar_graph_on_drop(struct spar_graph *graph, const char *port, void (*release)(void *item));

/* The most items that an edge may come to hold. */
enum spar_status spar_graph_set_room(struct spar_graph *graph, long items);

/* How many threads send and receive; 1 unless set.  The graph is stalled only if all of them wait, so a thread that
   leaves a running graph to the others lowers it. */
enum spar_status spar_graph_set_hosts(struct spar_graph *graph, int threads);

enum spar_status spar_graph_start(struct spar_graph *graph);

/* Running.  `item` points to a value of the port's type. */
#define spar_graph_send(graph, entrance, item) spar_graph_send_(graph, entrance, item, SPAR_TYPE_BEHIND_(item), 1)
#define spar_graph_try_send(graph, entrance, item) spar_graph_send_(graph, entrance, item, SPAR_TYPE_BEHIND_(item), 0)
#define spar_graph_receive(graph, port, item) spar_graph_receive_(graph, port, item, SPAR_TYPE_BEHIND_(item), 1)
#define spar_graph_try_receive(graph, port, item) spar_graph_receive_(graph, port, item, SPAR_TYPE_BEHIND_(item), 0)

/* Ends the input at one entrance, or with a null name at all. */
enum spar_status spar_graph_close(struct spar_graph *graph, const char *entrance);

/* Closes all entrances, and waits until every node has ended. */
enum spar_status spar_graph_wait(struct spar_graph *graph);

/* Waits for the firings that have begun, and drops the items that are left. */
void spar_graph_free(struct spar_graph *graph);

/* The cause of the latest SPAR_ERROR or SPAR_STALLED. */
const char *spar_graph_error(const struct spar_graph *graph);

/* The graph in Graphviz's language, from malloc; or null if memory is short. */
char *spar_graph_dot(const struct spar_graph *graph);

/* For the macros above.  The plugin replaces calls of the first two by constants. */
#define SPAR_TYPE_BEHIND_(pointer) spar_describe_item_(0, (__typeof__(&*(pointer)))0)
__attribute__((__nothrow__, __leaf__)) const struct spar_node *spar_describe_node_(void (*function)(void));
__attribute__((__nothrow__, __leaf__)) const struct spar_item_type *spar_describe_item_(int unused, ...);
void *spar_graph_emit_(struct spar_output *port);
enum spar_status spar_graph_send_(struct spar_graph *graph, const char *entrance, const void *item,
                                  const struct spar_item_type *type, int waits);
enum spar_status spar_graph_receive_(struct spar_graph *graph, const char *exit_port, void *item,
                                     const struct spar_item_type *type, int waits);

#ifdef __cplusplus
}
#endif

#endif

#endif
