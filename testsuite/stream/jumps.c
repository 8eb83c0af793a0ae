/* A jump from any part leaves the variables with their sequential values. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>

struct reader {
    long position;
    int history[100];
};

struct outcome {
    long values[6];
};

static int global_count;

static int read_next(struct reader *reader) {
    reader->history[reader->position % 100]++;
    return reader->position++;
}

__attribute__((spar_stage("serial"))) static int smooth(int *level, int x) { return *level = (*level + x) / 2; }

#define LEAVE(part)                                                                                                    \
    if (x % 1000 >= 0 && item >= stop && where == part) {                                                              \
        if (how == 0) break;                                                                                           \
        if (how == 1) goto out;                                                                                        \
        if (how == 2) return (struct outcome){{i, x, level, between, sunk, global_count}};                             \
        between += 1000, i += 1000;                                                                                    \
        printf("leaving at %d %d\n", i, item);                                                                         \
        break;                                                                                                         \
    }

static struct outcome leave(int where, int how, int stop, int *lengths, struct reader *other) {
    struct reader reader = {0};
    int i, x = -1, level = 0, between = 0, sunk = 0, marks[200] = {0}, check = 0;
#pragma spar stream
    for (i = 0; i < 200; i++) {
        int item = x = read_next(&reader);
        global_count++;
        marks[i] = lengths[i] = i + 1;
        other->position += 2;
        LEAVE(0)
        x = scramble(x);
        LEAVE(1)
        x = scramble(x);
        between += x;
        LEAVE(2)
        x = smooth(&level, x);
        LEAVE(3)
        x = scramble(x);
        sunk += x;
        LEAVE(4)
        printf("%d ", x);
    }
    puts("after the loop");
out:
    for (int k = 0; k < 200; k++) check += marks[k] + reader.history[k % 100];
    printf("%ld %d\n", reader.position, check);
    return (struct outcome){{i, x, level, between, sunk, global_count}};
}

static void outer_loop(void) {
    int total = 0, i;
    for (int round = 0; round < 9; round++) {
#pragma spar stream
        for (i = round; i < 50; i++) {
            total++;
            int x = scramble(i);
            if (x % 11 == round) goto next_round;
            if (round == 7 && i == 9) goto done;
        }
        puts("whole round");
    next_round:
        printf("%d %d\n", i, total);
    }
done:
    printf("%d %d\n", i, total);
}

static void restarted(void) {
    int start = 0, i;
again:
#pragma spar stream
    for (i = start; i < 100; i++)
        if (scramble(i) % 13 == 0) {
            printf("%d\n", start = i + 1);
            goto again;
        }
}

static const char *find(const char *text) {
#pragma spar stream
    while (*text)
        if (scramble(*text++) == 'q' * 37 % 1000) return text;
    return "none";
}

static _Thread_local int per_thread;

static void unusual_counters(void) {
    volatile int i;
#pragma spar stream
    for (i = 0; i < 100; i++) {
        int item = per_thread++;
        if (scramble(item) > 900) break;
    }
    printf("%d %d\n", i, per_thread);
}

int main(void) {
    for (int where = 0; where < 6; where++)
        for (int how = 0; how < 4; how++) {
            int lengths[200] = {0}, sum = 0;
            struct reader other = {0};
            struct outcome outcome = leave(where, how, how * 9, lengths, &other);
            for (int k = 0; k < 200; k++) sum += lengths[k];
            for (int k = 0; k < 6; k++) printf("%ld ", outcome.values[k]);
            printf("%d %ld\n", sum, other.position);
        }
    outer_loop();
    restarted();
    unusual_counters();
    printf("%s %s\n", find("the first quick quail"), find("nothing"));
}
