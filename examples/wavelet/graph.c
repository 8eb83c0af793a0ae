/* An image goes round the first cycle once for each level, and round the second to undo them:

       draw -> rows -> columns -> descend -> measure -> restore_columns -> restore_rows -> ascend -> compare
                ^                    |                        ^                              |
                +--------------------+                        +------------------------------+
*/
#include <err.h>
#include <spar.h>
#include <stdlib.h>

#include "wavelet.h"

SPAR_STAGE static void descend(struct image image, SPAR_OUT(struct image) again, SPAR_OUT(struct image) done) {
    spar_emit(image.level < image.levels ? again : done, image);
}

SPAR_STAGE static void ascend(struct image image, SPAR_OUT(struct image) again, SPAR_OUT(struct image) done) {
    spar_emit(image.level > 0 ? again : done, image);
}

static struct spar_graph *build_graph(void) {
    struct spar_graph *graph = spar_graph_new("wavelet");
    spar_graph_add(graph, "draw", SPAR_NODE(draw_image));
    spar_graph_add(graph, "rows", SPAR_NODE(transform_rows));
    spar_graph_add(graph, "columns", SPAR_NODE(transform_columns));
    spar_graph_add(graph, "descend", SPAR_NODE(descend));
    spar_graph_add(graph, "measure", SPAR_NODE(measure_energy));
    spar_graph_add(graph, "restore_columns", SPAR_NODE(restore_columns));
    spar_graph_add(graph, "restore_rows", SPAR_NODE(restore_rows));
    spar_graph_add(graph, "ascend", SPAR_NODE(ascend));
    spar_graph_add(graph, "compare", SPAR_NODE(compare_image));

    spar_graph_entrance(graph, "draw.number");
    spar_graph_entrance(graph, "draw.shape");
    spar_graph_init_once(graph, "draw.shape");
    spar_graph_connect(graph, "draw.result", "rows.image");

    spar_graph_connect(graph, "rows.result", "columns.image");
    spar_graph_connect(graph, "columns.result", "descend.image");
    spar_graph_feed_back(graph, "descend.again", "rows.image");
    spar_graph_connect(graph, "descend.done", "measure.image");
    spar_graph_connect(graph, "measure.result", "restore_columns.image");

    spar_graph_connect(graph, "restore_columns.result", "restore_rows.image");
    spar_graph_connect(graph, "restore_rows.result", "ascend.image");
    spar_graph_feed_back(graph, "ascend.again", "restore_columns.image");
    spar_graph_connect(graph, "ascend.done", "compare.image");
    spar_graph_exit(graph, "compare.result");
    return graph;
}

void process_images(int count, struct shape shape, void (*take)(struct report report)) {
    struct spar_graph *graph = build_graph();
    struct report report;
    spar_graph_start(graph);
    enum spar_status status = spar_graph_send(graph, "draw.shape", &shape);
    for (int sent = 0; sent < count && status == SPAR_OK;) {
        status = spar_graph_try_send(graph, "draw.number", &sent);
        if (status == SPAR_OK)
            sent++;
        else if (status == SPAR_AGAIN && (status = spar_graph_receive(graph, "compare.result", &report)) == SPAR_OK)
            take(report);
    }
    spar_graph_close(graph, NULL);
    while (status == SPAR_OK && (status = spar_graph_receive(graph, "compare.result", &report)) == SPAR_OK)
        take(report);
    if (status != SPAR_END) errx(EXIT_FAILURE, "%s", spar_graph_error(graph));
    spar_graph_free(graph);
}

char *describe_graph(void) {
    struct spar_graph *graph = build_graph();
    char *text = spar_graph_dot(graph);
    spar_graph_free(graph);
    return text;
}
