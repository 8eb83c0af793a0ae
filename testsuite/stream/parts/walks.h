struct node {
    struct node *next, *left, *right;
    unsigned value, result, **rows;
};

STAGE unsigned read_own(struct node *node);
STAGE unsigned write_own(struct node *node);
STAGE unsigned read_graph(struct node *node);
STAGE unsigned read_list(struct node *node);
STAGE unsigned read_rows(struct node *node);
STAGE unsigned write_list(struct node *node);
STAGE unsigned read_deeply(struct node *node, int depth);
STAGE unsigned read_graph_together(struct node *node);
void change_graph(struct node *node, unsigned x);
unsigned sum_graph(struct node *node);
