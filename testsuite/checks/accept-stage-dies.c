/* { dg-do compile } */
#include "parts/stages.h"

static void die(const char *m, ...) {
    va_list a;
    va_start(a, m);
    vfprintf(stderr, m, a);
    va_end(a);
    exit(1);
}

static void *allocate(size_t n) {
    void *p = malloc(n);
    if (!p) die("oom");
    return p;
}

STAGE static char *stage(int i) {
    char *p = allocate(9);
    if (i > 99) die("x%d", i);
    sprintf(p, "%d", i);
    return p;
}

void run(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *p = stage(i);
        puts(p);
        free(p);
    }
}
