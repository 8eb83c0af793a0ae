/* Each part, and the code after the loop, sees the errno of the sequential program. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((spar_stage)) static int fail_some(int x) {
    if (x % 5 == 1) errno = 100 + x;
    if (x % 5 == 3) errno = 0;
    return x;
}

__attribute__((spar_stage)) static int in_library(int x) { return x % 3 ? 0 : x % 2 ? close(-1) : chdir(""); }
__attribute__((spar_stage)) static int read_errno(void) { return errno; }
__attribute__((spar_stage("serial"))) static int untouched(int x) { return x; }
__attribute__((spar_stage)) static long parse(const char *text) { return strtol(text, NULL, 10); }

static void carried_between_items(int count) {
    errno = 7;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        int x = untouched(fail_some(i));
        printf("%d %d\n", x, errno);
        if (i % 10 == 4) errno = 9;
    }
    printf("after: %d\n", errno);
}

static void from_library(void) {
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        if (in_library(i) < 0) printf("%d: %m\n", i);
    }
    printf("after: %s\n", strerror(errno));
}

static void cleared_by_source(void) {
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        errno = 0;
        long value = parse(i % 3 ? "12" : "99999999999999999999");
        int is_out_of_range = errno == ERANGE;
        printf("%ld %d %d\n", value, untouched(is_out_of_range), read_errno());
    }
}

static void on_the_way_out(int where) {
    errno = 0;
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        if (where == 0 && i == 12) break;
        if (where == 1 && i == 12 && close(-1)) break;
        int x = fail_some(i);
        if (where == 2 && x == 16) break;
        if (where == 3 && x == 17) {
            printf("leaving: %d\n", errno);
            errno = 5;
            break;
        }
        x = untouched(x);
        if (where == 4 && x == 21) break;
        if (where == 5 && x == 22 && chdir("")) break;
    }
    printf("after %d: %d\n", where, errno);
}

static int next_item(int *count) {
    if (*count == 30) return errno = EIO, -1;
    return ++*count;
}

static void from_last_test(void) {
    int count = 0, x;
#pragma spar stream
    while ((x = next_item(&count)) > 0) fail_some(x);
    printf("after: %d\n", errno);
}

static void left_alone(void) {
    errno = 33;
#pragma spar stream
    for (int i = 0; i < 40; i++) untouched(i);
    printf("after: %d\n", errno);
    errno = 34;
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 40; i++) sum += read_errno();
    printf("%d\n", sum);
}

/* The source sets it for an item that it drops, and a later item's sink reads it. */
static void from_dropped_item(void) {
    errno = 0;
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        if (i % 4 == 1 && chdir("")) continue;
        int x = untouched(i);
        printf("%d %d\n", x, errno);
        errno = 0;
    }
}

/* The source reads and clears errno, but not on its way out. */
static void from_last_stage(void) {
#pragma spar stream
    for (int i = 0; i < 37; i++) {
        errno = 0;
        if (i % 2 && close(-1) && errno != EBADF) continue;
        fail_some(i);
    }
    printf("after: %d\n", errno);
}

int main(void) {
    printf("a first line may set errno\n");
    for (int count = 0; count < 50; count = count * 3 + 1) carried_between_items(count);
    from_library();
    cleared_by_source();
    for (int where = 0; where < 7; where++) on_the_way_out(where);
    from_last_test();
    from_last_stage();
    left_alone();
    from_dropped_item();
}
