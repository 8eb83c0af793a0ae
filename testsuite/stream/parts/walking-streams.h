#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };

#define STREAM(name, ...)                                                                                              \
    static unsigned name(struct node **nodes) {                                                                        \
        unsigned sum = 0;                                                                                              \
        _Pragma("spar stream") for (int i = 0; i < N; i++) {                                                           \
            struct node *node = nodes[i];                                                                              \
            unsigned x = 0;                                                                                            \
            __VA_ARGS__;                                                                                               \
            sum = sum * 31 + x;                                                                                        \
        }                                                                                                              \
        return sum;                                                                                                    \
    }

STREAM(sink_changes, x = read_own(node); change_graph(node, x))
STREAM(sink_reads, x = write_own(node); x += sum_graph(node))
STREAM(sink_stores, x = read_graph(node); node->left->value += x)
STREAM(sink_follows_list, x = read_own(node); for (int k = 0; k < 3 && node; k++, node = node->next) node->value += x)
STREAM(sink_descends, x = write_own(node);
       for (int k = 0; k < 3; k++, node = x & 1 ? node->left : node->right) x += node->value)
STREAM(source_stores, node->value++; x = read_graph(node))
STREAM(source_stores_in_list, node->value++; x = read_list(node))
STREAM(source_reads_list, x = node->value; x += write_list(node))
STREAM(source_reads, x = sum_graph(node); x += write_own(node->right))
STREAM(source_changes, change_graph(node->right, 1); x = read_own(node->right->left))
STREAM(two_stages, x = read_graph(node); x += write_own(node->left))
STREAM(recursion, x = read_deeply(node, 2); node->right->right->value += x)
STREAM(rows, x = read_rows(node); node->rows[2][0] += x)
STREAM(other_member, x = read_graph_together(node); node->result = x)

int main(void) {
    unsigned (*const streams[])(struct node **) = {sink_changes,
                                                   sink_reads,
                                                   sink_stores,
                                                   sink_follows_list,
                                                   sink_descends,
                                                   source_stores,
                                                   source_stores_in_list,
                                                   source_reads_list,
                                                   source_reads,
                                                   source_changes,
                                                   two_stages,
                                                   recursion,
                                                   rows,
                                                   other_member};
    static struct node *nodes[N];
    static unsigned **tables[N], cells[N + 2];
    for (int i = 0; i < N; i++) {
        nodes[i] = calloc(1, sizeof **nodes);
        tables[i] = calloc(3, sizeof **tables);
    }
    for (int i = 0; i < 3 * N; i++) tables[i / 3][i % 3] = &cells[i / 3 + i % 3];
    for (size_t s = 0; s < sizeof streams / sizeof *streams; s++) {
        for (int i = 0; i < N; i++)
            *nodes[i] =
                (struct node){i + 1 < N ? nodes[i + 1] : NULL, nodes[(i + 1) % N], nodes[(i + 2) % N], i, 0, tables[i]};
        unsigned sum = streams[s](nodes);
        for (int i = 0; i < N; i++) sum = sum * 7 + nodes[i]->value + nodes[i]->result;
        printf("%zu %u\n", s, sum);
    }
}
