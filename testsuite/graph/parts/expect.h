#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The call has that status, and unless `words` is empty the graph's message holds them. */
#define EXPECT(graph, call, status, words) expect_status(graph, call, status, words, __LINE__)
#define OK(graph, call) EXPECT(graph, call, SPAR_OK, "")
#define CHECK(claim) ((claim) ? (void)0 : (fprintf(stderr, "line %d: not %s\n", __LINE__, #claim), exit(1)))

static inline void expect_status(struct spar_graph *graph, enum spar_status actual, enum spar_status expected,
                                 const char *words, int line) {
    if (actual == expected && strstr(spar_graph_error(graph), words)) return;
    fprintf(stderr, "line %d: status %d, %s\n", line, actual, spar_graph_error(graph));
    exit(1);
}

/* Receives longs to the end, and compares them with a text. */
static inline int gives(struct spar_graph *graph, const char *port, const char *expected) {
    char text[1000] = "";
    enum spar_status status;
    for (long item; (status = spar_graph_receive(graph, port, &item)) == SPAR_OK;)
        sprintf(text + strlen(text), "%s%ld", *text ? " " : "", item);
    if (status == SPAR_END && strcmp(text, expected) == 0) return 1;
    fprintf(stderr, "status %d, %s; %s\n", status, text, spar_graph_error(graph));
    return 0;
}

static inline void send_range(struct spar_graph *graph, const char *port, long first, long end) {
    for (long n = first; n < end; n++) OK(graph, spar_graph_send(graph, port, &n));
}
