/* Each item opens the same file before the stage, and writes to it afterwards. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <stdio.h>

enum { ITEMS = 12, LAST = 3 };

__attribute__((spar_stage)) static int overlapping(int i) {
    observe_meet(0, 2);
    observe_sleep(i == LAST ? 40000 : 100);
    return i * i;
}

__attribute__((spar_stage)) static int shrinking(int i) {
    observe_sleep(2000);
    return 1000000 >> i;
}

static void show(const char *path) {
    FILE *file = fopen(path, "r");
    for (int next; (next = getc(file)) != EOF;) putchar(next);
    fclose(file);
    remove(path);
}

int main(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        FILE *file = fopen("latest", "w");
        int result = shrinking(i);
        fprintf(file, "%d\n", result);
        fclose(file);
    }
    show("latest");
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        FILE *file = fopen("log", "a");
        int result = overlapping(i);
        fprintf(file, "%d\n", result);
        fclose(file);
        if (i == LAST) break;
    }
    show("log");
}
