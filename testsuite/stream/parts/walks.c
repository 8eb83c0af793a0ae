#include "observe.h"

#define STAGE __attribute__((spar_stage))
#include "walks.h"

static unsigned slowly(unsigned x) {
    observe_sleep(x * 2654435761u >> 24);
    return x * 31 + 7;
}

unsigned read_own(struct node *node) {
    slowly(3);
    return slowly(node->value);
}

unsigned write_own(struct node *node) { return node->value = slowly(node->value); }

unsigned read_graph(struct node *node) {
    unsigned x = 0;
    for (int k = 0; k < 3; k++, node = x & 1 ? node->left : node->right) x += slowly(node->value);
    return x;
}

unsigned read_rows(struct node *node) {
    unsigned x = 0;
    for (int k = 0; k < 3; k++) x += slowly(node->rows[k][0]);
    return x;
}

unsigned read_list(struct node *node) {
    unsigned x = 0;
    for (int k = 0; k < 3 && node; k++, node = node->next) x += slowly(node->value);
    return x;
}

unsigned write_list(struct node *node) {
    unsigned x = 0;
    for (int k = 0; k < 3 && node; k++, node = node->next) x += node->value = slowly(node->value);
    return x;
}

unsigned read_deeply(struct node *node, int depth) {
    return depth ? read_deeply(node->left, depth - 1) * 3 + read_deeply(node->right, depth - 1) : slowly(node->value);
}

unsigned read_graph_together(struct node *node) {
    observe_meet(0, 2);
    return read_graph(node);
}

void change_graph(struct node *node, unsigned x) {
    for (int k = 0; k < 3; k++, node = node->value & 1 ? node->left : node->right) node->value += x;
}

unsigned sum_graph(struct node *node) {
    unsigned x = 0;
    for (int k = 0; k < 3; k++, node = x & 1 ? node->left : node->right) x += node->value;
    return x;
}
