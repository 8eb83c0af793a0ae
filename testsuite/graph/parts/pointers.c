#include "expect.h"
#include "observe.h"
#include <ctype.h>

struct link {
    struct link *next;
    char *text;
};

SPAR_STAGE static void split(char *line, SPAR_OUT(char *) word, SPAR_OUT(const char *) kind, SPAR_OUT(long *) size) {
    observe_remote();
    for (char *rest, *each = strtok_r(line, " ", &rest); each; each = strtok_r(NULL, " ", &rest)) {
        long *length = malloc(sizeof *length);
        CHECK(length);
        *length = (long)strlen(each);
        spar_emit(word, strdup(each));
        spar_emit(kind, isdigit((unsigned char)*each) ? "number" : "word");
        spar_emit(size, length);
    }
    free(line);
}

SPAR_STAGE static void capitalise(char *word, SPAR_OUT(char *) same) {
    *word = (char)toupper((unsigned char)*word);
    spar_emit(same, word);
}

static struct link *prepend(char *text, struct link *next) {
    struct link *link = malloc(sizeof *link);
    CHECK(link);
    *link = (struct link){next, text};
    return link;
}

SPAR_STAGE static void join(char *word, const char *kind, long *size, SPAR_OUT(struct link *) list) {
    char label[40];
    snprintf(label, sizeof label, "%s of %ld", kind, *size);
    free(size);
    spar_emit(list, prepend(word, prepend(strdup(label), NULL)));
}

static void expect(struct spar_graph *graph, const char *word, const char *label) {
    struct link *list;
    CHECK(spar_graph_receive(graph, "join.list", &list) == SPAR_OK);
    CHECK(!strcmp(list->text, word) && !strcmp(list->next->text, label) && !list->next->next);
    free(list->next->text), free(list->next), free(list->text), free(list);
}

int main(void) {
    struct spar_graph *graph = spar_graph_new("pointers");
    spar_graph_add(graph, "split", SPAR_NODE(split));
    spar_graph_add(graph, "capitalise", SPAR_NODE(capitalise));
    spar_graph_add(graph, "join", SPAR_NODE(join));
    spar_graph_entrance(graph, "split.line");
    spar_graph_connect(graph, "split.word", "capitalise.word");
    spar_graph_connect(graph, "capitalise.same", "join.word");
    spar_graph_connect(graph, "split.kind", "join.kind");
    spar_graph_connect(graph, "split.size", "join.size");
    spar_graph_exit(graph, "join.list");
    CHECK(spar_graph_start(graph) == SPAR_OK);
    for (int round = 0; round < 50; round++) {
        char *line = strdup("12 quick foxes");
        CHECK(spar_graph_send(graph, "split.line", &line) == SPAR_OK);
        expect(graph, "12", "number of 2");
        expect(graph, "Quick", "word of 5");
        expect(graph, "Foxes", "word of 5");
    }
    spar_graph_free(graph);
}
