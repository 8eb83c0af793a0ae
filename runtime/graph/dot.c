/* A graph in Graphviz's language.  It reads only what is fixed once the graph has started. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "graph/graph.h"

static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (*text == '&') {
            fputs("&amp;", out);
            continue;
        }
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
}

static void write_attribute(FILE *out, const char *name, const char *text) {
    fprintf(out, " %s=\"", name);
    write_text(out, text);
    fputc('"', out);
}

static void write_node(FILE *out, const struct spar_graph *graph, const struct node *node) {
    fprintf(out, "  node%zu [shape=%s label=\"", node->number, node->code->flags & SPAR_NODE_SERIAL ? "box" : "box3d");
    write_text(out, node->name);
    if (node->limit != NO_LIMIT)
        fprintf(out, "\\nlimit %" PRIu64, node->limit);
    if (graph->relay)
        fprintf(out, "\\nrank %d", node->unit->rank);
    fputs("\"];\n", out);
}

static void write_end(FILE *out, const struct port *port, size_t edge_number) {
    fprintf(out, "%s%zu", port ? "node" : "host", port ? port->node->number : edge_number);
}

static void write_edge(FILE *out, const struct edge *edge, size_t number) {
    if (!edge->from || !edge->to)
        fprintf(out, "  host%zu [shape=plain label=\"%s\"];\n", number, edge->to ? "entrance" : "exit");
    fputs("  ", out);
    write_end(out, edge->from, number);
    fputs(" -> ", out);
    write_end(out, edge->to, number);
    fprintf(out, " [style=%s", edge->is_feedback ? "dashed" : edge->to && edge->to->is_once ? "dotted" : "solid");
    write_attribute(out, "label", typed_end(edge)->described->type->name);
    if (edge->from)
        write_attribute(out, "taillabel", edge->from->described->name);
    if (edge->to)
        write_attribute(out, "headlabel", edge->to->described->name);
    fputs("];\n", out);
}

char *spar_graph_dot(const struct spar_graph *graph) {
    char *text = NULL;
    size_t size;
    FILE *out = graph ? open_memstream(&text, &size) : NULL;
    if (!out)
        return NULL;
    fputs("digraph {\n  graph [ranksep=1 nodesep=1", out);
    write_attribute(out, "label", graph->name);
    fputs("];\n", out);
    LIST_EACH (node, &graph->nodes)
        write_node(out, graph, *node);
    LIST_EACH (edge, &graph->edges)
        write_edge(out, *edge, (size_t)(edge - graph->edges.items));
    fputs("}\n", out);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}
