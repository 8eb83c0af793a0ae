#include <string.h>
#include <unistd.h>

#include "rows.h"

int marks[ROWS], *table[ROWS];
static int sums[ROWS];

static void be_slow_at_first(int i) {
    if (i < 2) usleep(3000);
}

void add_earlier(int i, int *to, const int *from, int distance) {
    be_slow_at_first(i);
    to[i] = from[i - distance] + 1;
}

void fill_two(int i, int *first, int *second) {
    be_slow_at_first(i);
    first[i] = i;
    second[i] = i + 100;
}

void scale_row(int i, int *row, int width) {
    be_slow_at_first(i);
    for (int x = 0; x < width; x++) row[x] = row[x] * 3 + i;
}

void scale_row_of_table(int i) { scale_row(i, table[i], 4); }

int mark(int i, int *row) {
    be_slow_at_first(i);
    memcpy(row, (int[]){1, 2, 3}, 3 * sizeof *row);
    marks[i] = 1;
    sums[i] = i;
    return i;
}

int name(int i, char *text) {
    be_slow_at_first(i);
    strcpy(text, i % 2 ? "odd one" : "even");
    return i;
}

int sum_of_sums(void) {
    int total = 0;
    for (int i = 0; i < ROWS; i++) total += sums[i];
    return total;
}
