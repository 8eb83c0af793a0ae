/* exit, err, errx and error end the process at the first item that calls them, from any part. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int where, how, items_read, items_written;

static void report(void) { printf("read %d, wrote %d\n", items_read, items_written); }

/* Every item from the 15th on would end the process, and that one is slow. */
static void check(int part, int item) {
    if (part != where || item < 15) return;
    errno = ENOENT;
    if (how == 0) exit(item);
    if (how == 1) err(item, "item %d", item);
    if (how == 2) errx(item, "item %d", item);
    error(item, EACCES, "item %d", item);
}

__attribute__((spar_stage)) static int replicated(int item) {
    dawdle(item);
    check(1, item);
    return item;
}

__attribute__((spar_stage("serial"))) static int serial(int item) {
    check(2, item);
    return item;
}

static void in_callees(void) {
#pragma spar stream
    for (int i = 0;; i++) {
        items_read++;
        check(0, i);
        int x = scramble(serial(replicated(i)));
        check(3, i);
        printf("%d ", x);
        items_written++;
    }
}

static void in_the_body(void) {
    int i = 0, sum = 0;
#pragma spar stream
    while (1) {
        items_read++;
        if (where == 0 && i >= 15) errx(1, "source %d %d", i, sum);
        int x = scramble(i++);
        if (where == 1 && i > 15) err(2, "between %d %d %d", i, x, (errno = EPERM, sum));
        x = scramble(x);
        if (where == 2 && i > 15) {
            printf("sink %d %d\n", i, sum);
            exit(sum % 100);
        }
        sum += x;
        if (where == 3 && i > 15) error(4, 0, "last %d %d", i, sum);
        items_written++;
    }
}

__attribute__((spar_stage)) static void add(long *total, int item) { *total += replicated(item); }

static void count(int *counter) { ++*counter; }

static void with_reduce(void) {
    long total = 0, position = 0;
    int addressed = 0;
#pragma spar stream reduce(+ : total)
    for (int i = 0; i < 100; i++) {
        position += i;
        count(&addressed);
        add(&total, i);
        if (i == 30) {
            position++, addressed++;
            exit(position % 100 + addressed);
        }
        printf("%d ", i);
    }
}

__attribute__((spar_stage)) static int inner_stream(int item) {
    int sum = 0;
#pragma spar stream
    for (int k = item; k < item + 3; k++) {
        sum += replicated(k);
        if (where == 2 && k >= 20) exit(k + item);
    }
    return sum;
}

static void nested(void) {
#pragma spar stream
    for (int i = 0; i < 30; i++) printf("%d ", inner_stream(i));
}

__attribute__((spar_stage, noreturn)) static void give_up(int item) {
    dawdle(item);
    exit(item);
}

static void stage_that_never_returns(void) {
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        if (i >= 15 * (where % 2)) give_up(i);
        printf("%d ", i);
    }
}

static void in_child(void (*run)(void)) {
    int status;
    fflush(stdout);
    if (fork() == 0) {
        setvbuf(stdout, NULL, _IONBF, 0);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        atexit(report);
        run();
        exit(0);
    }
    wait(&status);
    printf("status %#x\n", status);
}

int main(void) {
    for (where = 0; where < 4; where++) {
        for (how = 0; how < 4; how++) in_child(in_callees);
        how = where;
        in_child(in_the_body);
        in_child(with_reduce);
        in_child(nested);
        in_child(stage_that_never_returns);
    }
}
