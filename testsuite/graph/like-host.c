/* Nodes have the host's locale, and can print while it holds stdout's lock. */
/* { dg-do run } */
/* { dg-output {^3 3 3 $} } */
#include <locale.h>
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage("serial"))) static void measure(int number, SPAR_OUT(int) done) {
    printf("%d ", (int)mbstowcs(NULL, "\xc3\xa9t\xc3\xa9", 0));
    spar_emit(done, number);
}

int main(void) {
    struct spar_graph *graph = spar_graph_new("measures");
    spar_graph_add(graph, "measure", SPAR_NODE(measure));
    spar_graph_entrance(graph, "measure.number");
    spar_graph_exit(graph, "measure.done");
    locale_t locale = newlocale(LC_ALL_MASK, "C.UTF-8", (locale_t)0);
    uselocale(locale);
    flockfile(stdout);
    spar_graph_start(graph);
    for (int i = 0; i < 3; i++) spar_graph_send(graph, "measure.number", &i);
    spar_graph_close(graph, NULL);
    enum spar_status status;
    for (int number; (status = spar_graph_receive(graph, "measure.done", &number)) == SPAR_OK;) {}
    spar_graph_free(graph);
    funlockfile(stdout);
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(locale);
    return status != SPAR_END;
}
