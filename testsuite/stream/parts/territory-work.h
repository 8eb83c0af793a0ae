/* Functions whose addresses no formula gives.  The tests put them in the stream's file, or in another.  */
#include "observe.h"
#include <ctype.h>
#include <string.h>
#include <unistd.h>

struct tree {
    struct tree *left, *right;
    unsigned value;
};

struct vertex {
    unsigned value;
    int degree;
    struct vertex **neighbours;
};

/* MEETS, if it is not negative, is a meeting at which two calls must overlap.  */
__attribute__((spar_stage)) void stir_tree(struct tree *tree, unsigned amount, int meets);
__attribute__((spar_stage)) void stir_neighbours(struct vertex *vertex, unsigned amount);
__attribute__((spar_stage)) void sort(int *values, int count, int meets);
__attribute__((spar_stage)) void shift_letters(char *text, int meets);

#ifdef DEFINES_WORK
static void pause_or_meet(int meets, unsigned amount) {
    if (meets >= 0)
        observe_meet(meets, 2);
    else if (amount % 3 == 0)
        usleep(300);
}

static void stir_nodes(struct tree *tree, unsigned amount) {
    if (!tree) return;
    stir_nodes(tree->left, amount);
    tree->value = tree->value * 31 + amount;
    stir_nodes(tree->right, amount);
}

void stir_tree(struct tree *tree, unsigned amount, int meets) {
    pause_or_meet(meets, amount);
    stir_nodes(tree, amount);
}

void stir_neighbours(struct vertex *vertex, unsigned amount) {
    pause_or_meet(-1, amount);
    for (int i = 0; i < vertex->degree; i++) vertex->neighbours[i]->value = vertex->neighbours[i]->value * 31 + amount;
}

static void quicksort(int *values, int count) {
    if (count < 2) return;
    int low = 0;
    for (int i = 0; i < count; i++)
        if (values[i] <= values[count - 1]) {
            int value = values[i];
            values[i] = values[low];
            values[low++] = value;
        }
    quicksort(values, low - 1);
    quicksort(values + low, count - low);
}

void sort(int *values, int count, int meets) {
    pause_or_meet(meets, values[0]);
    quicksort(values, count);
}

void shift_letters(char *text, int meets) {
    pause_or_meet(meets, *text);
    for (char last = 0; *text; last = *text++) *text = 'a' + (*text * 7 + last) % 26;
}
#endif
