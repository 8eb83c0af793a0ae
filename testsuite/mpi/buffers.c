/* A stage on another rank fills the item's private buffers, and its own elements of outer arrays. */
/* { dg-spar-compare mpi threads } */
#include "parts/common.h"

SPAR_STAGE static void accumulate(int n, int values[n]) {
    observe_remote();
    for (int k = 1; k < n; k++) values[k] += values[k - 1];
}

SPAR_STAGE static int measure(const char *line) {
    observe_remote();
    return strlen(line);
}

static void own_buffers(int n) {
    int fixed[8], variable[n], *heap = malloc(n * sizeof *heap);
    char line[32];
#pragma spar stream private(fixed, variable, heap[n], line)
    for (int i = 1; i < 40; i++) {
        int growing[i];
        for (int k = 0; k < 8; k++) fixed[k] = i + k;
        for (int k = 0; k < n; k++) variable[k] = i ^ k, heap[k] = k % i;
        for (int k = 0; k < i; k++) growing[k] = k;
        snprintf(line, sizeof line, "line %d", i * i * i);
        accumulate(8, fixed), accumulate(n, variable), accumulate(n, heap), accumulate(i, growing);
        int length = measure(line);
        printf("%d %d %d %d %d\n", fixed[7], variable[n - 1], heap[n - 1], growing[i - 1], length);
    }
    free(heap);
}

struct cell {
    char mark;
    short value;
};

static struct cell global_cells[50];

SPAR_STAGE static void set_cell(struct cell *cell, int x) {
    observe_remote();
    cell->mark = 'a' + x % 26, cell->value += x * x;
}

static void elements(void) {
    struct cell local_cells[50] = {{0, 9}}, *heap_cells = calloc(50, sizeof *heap_cells);
    global_cells[7].value = 1000;
#pragma spar stream
    for (int i = 0; i < 50; i++)
        set_cell(&local_cells[i], i), set_cell(&heap_cells[i], i + 1), set_cell(&global_cells[i], i + 2);
    for (int i = 0; i < 50; i++)
        printf("%c %d %d %d\n", local_cells[i].mark, local_cells[i].value, heap_cells[i].value, global_cells[i].value);
    free(heap_cells);
}

SPAR_STAGE static void fill_row(int w, int h, unsigned char image[h][w], int y) {
    observe_remote();
    for (int x = 0; x < w; x++) image[y][x] = image[y][x] / 2 + x * y;
}

/* Rows of an odd width share words with their neighbours.  The second pass reads what the first wrote. */
static void rows(int w, int h) {
    unsigned char(*image)[w] = malloc(h * sizeof *image);
    memset(image, 77, h * sizeof *image);
    for (int pass = 0; pass < 2; pass++) {
#pragma spar stream
        for (int y = 0; y < h; y++) fill_row(w, h, image, y);
    }
    unsigned long digest = 0;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) digest = mix(digest, image[y][x]);
    printf("%lx\n", digest);
    free(image);
}

int main(void) {
    own_buffers(1);
    own_buffers(20000);
    elements();
    rows(3, 100);
    rows(1001, 200);
}
