#include "territory-work.h"
#include <stdio.h>
#include <stdlib.h>

enum { N = 60, ROW = 40 };

static struct tree *grow(int depth, struct tree *leaf) {
    if (!depth) return leaf;
    struct tree *tree = calloc(1, sizeof *tree);
    tree->left = grow(depth - 1, leaf);
    tree->right = grow(depth - 1, NULL);
    return tree;
}

static unsigned digest(const struct tree *tree) {
    return tree ? digest(tree->left) * 7 + tree->value + digest(tree->right) * 3 : 1;
}

static void stir_forest(struct tree **trees, int meets) {
#pragma spar stream
    for (int i = 0; i < N; i++) stir_tree(trees[i], i, meets);
    for (int i = 0; i < N; i++) printf("%u\n", digest(trees[i]));
}

static void stir_graph(struct vertex *vertices) {
#pragma spar stream
    for (int i = 0; i < N; i++) stir_neighbours(&vertices[i], i);
    for (int i = 0; i < N; i++) printf("%u\n", vertices[i].value);
}

static void sort_rows(int **rows, int meets) {
#pragma spar stream
    for (int i = 0; i < N; i++) sort(rows[i], ROW, meets);
    for (int i = 0; i < N; i++) printf("%d %d\n", rows[i][0], rows[i][ROW / 2]);
}

static void shift_words(char **words, int meets) {
#pragma spar stream
    for (int i = 0; i < N; i++) shift_letters(words[i], meets);
    for (int i = 0; i < N; i++) puts(words[i]);
}

static int *random_values(int count) {
    int *values = malloc(count * sizeof *values);
    for (int i = 0; i < count; i++) values[i] = rand() % 1000;
    return values;
}

/* Each kind of data comes twice: apart, when the items must overlap, and shared.  */
int main(void) {
    static struct tree *trees[N], leaves[3];
    for (int i = 0; i < N; i++) trees[i] = grow(5, NULL);
    stir_forest(trees, 0);
    for (int i = 0; i < N; i++) trees[i] = grow(5, &leaves[i % 3]);
    stir_forest(trees, -1);

    static struct vertex vertices[N];
    for (int i = 0; i < N; i++) {
        vertices[i] = (struct vertex){.degree = 3, .neighbours = malloc(3 * sizeof(struct vertex *))};
        for (int k = 0; k < 3; k++) vertices[i].neighbours[k] = &vertices[(i + k * k + 1) % N];
    }
    stir_graph(vertices);

    static int *rows[N];
    for (int i = 0; i < N; i++) rows[i] = random_values(ROW);
    sort_rows(rows, 1);
    int *windows = random_values(N * ROW);
    for (int i = 0; i < N; i++) rows[i] = windows + i * ROW / 4;
    sort_rows(rows, -1);

    static char text[N * 8], *words[N];
    for (int i = 0; i < N; i++) words[i] = strcpy(text + 8 * i, "letters");
    shift_words(words, 2);
    for (int i = 0; i < N; i++) words[i] = text + 8 * (i / 4) + i % 4;
    shift_words(words, -1);
}
