/* Variable-length arrays, compound literals and cleanups last as long as their item needs them. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((spar_stage)) static void ramp(int count, int values[count], int start) {
    dawdle(start);
    for (int k = 0; k < count; k++) values[k] = start + k;
}

__attribute__((spar_stage("serial"))) static long total(int count, const int *values) {
    long sum = 0;
    for (int k = 0; k < count; k++) sum += values[k];
    return sum;
}

static void arrays(int stop) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int count = i % 9 + 1, early[count], grid[count][i + 1];
        grid[count - 1][i] = i;
        if (i % 13 == 5) continue;
        ramp(count, early, i);
        int middle[early[0] % 5 + 1];
        ramp(sizeof middle / sizeof *middle, middle, i);
        if (i == stop) {
            printf("stop %d %zu\n", early[count - 1], sizeof grid);
            break;
        }
        long sum = total(count, early);
        char late[sum % 20 + 30];
        snprintf(late, sizeof late, "%ld %d %zu", sum, middle[0], sizeof grid[0]);
        printf("%s %d\n", late, grid[count - 1][i]);
    }
}

/* The stack would overflow if an item's arrays were never given back. */
static void many_arrays(int size) {
    long sum = 0;
#pragma spar stream
    for (int i = 0; i < 3000; i++) {
        int x = 0;
        for (int k = 0; k < 2; k++) {
            char inner[size];
            memset(inner, i % 100, size);
            x += inner[k];
        }
        int values[size];
        ramp(1, values, x * 7);
        for (int k = 0; k < 2; k++) {
            char inner[size];
            memset(inner, values[0] % 100, size);
            sum += inner[k];
        }
    }
    printf("%ld\n", sum);
}

static void outer_arrays(int rows, int columns, int parameter[rows][columns]) {
    int matrix[rows][columns], (*row)[columns] = matrix;
    typedef int line[columns];
#pragma spar stream
    for (int i = 0; i < rows; i++) {
        line own;
        ramp(columns, matrix[i], i);
        ramp(columns, own, matrix[i][1]);
        parameter[i][0] = own[columns - 1] + sizeof(line);
    }
#pragma spar stream
    for (int i = 0; i < rows; i++, row++) printf("%d %d\n", scramble((*row)[1]), parameter[i][0]);
    printf("%td\n", row - matrix);
}

static void literals(void) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int *values = (int[]){i, 2 * i, 0, 0};
        const char *text = (char[]){'a' + i % 26, 0};
        ramp(2, values + 2, i);
        printf("%s %d %ld\n", text, values[3], total(3, (int[]){values[1], i, 1}));
    }
}

static void announce(int *value) { printf("cleanup %d\n", *value); }
static void release(int **values) { free(*values); }

static int cleanups(int how) {
    __attribute__((cleanup(announce))) int outer = -1;
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        __attribute__((cleanup(announce))) int first = i;
        if (i % 6 == 0) continue;
        if (how == 0 && i == 20) break;
        ramp(1, &first, i * 10);
        if (i % 6 == 1) continue;
        if (how == 1 && i == 21) return first;
        __attribute__((cleanup(announce))) int second = scramble(first);
        if (how == 2 && i == 22) goto out;
        if (how == 3 && i == 23) break;
    }
    puts("after");
out:
    return 0;
}

static void heap_cleanups(void) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        __attribute__((cleanup(release))) int *values = malloc(4 * sizeof *values);
        if (i % 5 == 0) continue;
        ramp(4, values, i);
        if (values[0] % 2) continue;
        printf("%ld\n", total(4, values));
    }
}

/* An address taken in the source is good in the sink. */
__attribute__((spar_stage)) static const int *same(const int *address) { return address; }

static void addresses(void) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        struct ring {
            struct ring *self;
            int value;
        } ring = {&ring, i};
        int hidden = i * i;
        const int *found = same(&hidden);
        printf("%d %d %d\n", ring.self == &ring, ring.self->value, *found);
    }
}

int main(void) {
    int table[20][3];
    arrays(30);
    arrays(-1);
    many_arrays(8000);
    outer_arrays(20, 3, table);
    literals();
    for (int how = 0; how < 5; how++) printf("%d\n", cleanups(how));
    heap_cleanups();
    addresses();
}
