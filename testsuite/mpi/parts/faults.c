/* A stream that meets the fault named by the argument, if any.  It would go on for minutes after one. */
#include "common.h"
#include <signal.h>

#ifndef SALT
#define SALT 1
#endif

enum { FAULTY_ITEM = 20 };

struct sheet {
    long rows, columns;
    double *cells SPAR_LEN("rows * columns");
    long margin[200];
};

static const char *fault;

static bool meets(const char *name, int item) { return item >= FAULTY_ITEM && strcmp(fault, name) == 0; }

SPAR_STAGE static void recalculate(struct sheet *sheet, int item) {
    observe_remote();
    observe_sleep(1000);
    if (meets("killed", item) && observe_rank() == observe_rank_count() - 1) raise(SIGKILL);
    if (meets("segfault", item)) raise(SIGSEGV);
    if (meets("abort", item)) abort();
    sheet->cells[0] += SALT, sheet->margin[item % 200] = item;
    if (!strcmp(fault, "large")) memset(sheet->cells, 1, sheet->rows * sheet->columns * sizeof(double));
    if (meets("negative-result", item)) sheet->rows = -1;
    if (meets("excessive-result", item)) sheet->cells = realloc(sheet->cells, 8), sheet->rows = 100000;
}

int main(int argc, char **argv) {
    fault = argv[argc - 1];
    int count = strcmp(fault, "none") ? 2000000 : 50, rows = strcmp(fault, "large") ? 2 : 100000;
    double sum = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        struct sheet sheet = {rows, 4, calloc(rows * 4, sizeof(double))};
        if (meets("root-killed", i)) raise(SIGKILL);
        if (meets("negative", i)) sheet.columns = -4;
        if (meets("overflowing-count", i)) sheet.rows = 1L << 62;
        if (meets("overflowing-size", i)) sheet.rows = 1L << 59;
        if (meets("excessive", i)) sheet.rows = 100000;
        recalculate(&sheet, i);
        sum += sheet.cells[0];
        free(sheet.cells);
    }
    printf("%g\n", sum);
    return 0;
}
