/* Items that are dropped, routed, or bypass every stage. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>

__attribute__((spar_stage)) static int halve(int x) { return x / 2; }
__attribute__((spar_stage("replicate(2)"))) static int triple(int x) { return 3 * x + 1; }
__attribute__((spar_stage("serial"))) static int ticket(void) {
    static int next;
    return next++;
}

static void filters(void) {
    int kept = 0, seen = 0;
#pragma spar stream
    for (int i = 0; i < 3000; i++) {
        if (i % 3 == 0 || (i > 100 && i < 2900)) continue;
        seen++;
        int x = scramble(i);
        if (x % 4 == 0) continue;
        int number = ticket();
        if (number % 5 == 0) continue;
        x = triple(x);
        if (x > 2000) continue;
        printf("%d %d %d %d %d\n", i, x, number, seen, kept++);
    }
    printf("%d %d\n", kept, seen);
}

static void routes(void) {
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        int x = i, number = -1;
        if (i % 2)
            x = triple(x);
        else if (i % 4)
            x = halve(x), number = ticket();
        if (x % 3) x = scramble(x);
        printf("%d %d\n", x, number);
    }
}

static void switches(void) {
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        int x = i;
        switch (i % 9) {
        case 0: x = triple(x); /* fall through */
        case 1: x = scramble(x); break;
        case 2 ... 4: continue;
        case 5: printf("bypass %d\n", i); continue;
        case 6: x = ticket(); /* fall through */
        default: x = -x;
        }
        switch (x & 3) {
        case 0: x = halve(x); break;
        case 1: continue;
        }
        printf("%d\n", x);
    }
}

static void gotos(void) {
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        int x = i;
        if (i % 5 == 0) goto print;
    again:
        if (x > 20) {
            x -= 17;
            goto again;
        }
        x = scramble(x);
        if (x % 2) goto skip;
        x = triple(x);
    print:
        printf("%d\n", x);
    skip:;
    }
}

static void bypasses(void) {
    int lines = 0, scale = 1;
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        if (i % 7 == 0) {
            scale++;
            continue;
        }
        if (i % 4 == 0) {
            printf("%d: comment %d at scale %d\n", ++lines, i, scale);
            continue;
        }
        if (i % 11 == 0) {
            i += 2;
            printf("%d: jumped to %d\n", ++lines, i);
            continue;
        }
        printf("%d: %d\n", ++lines, scramble(i * scale));
    }
    printf("%d %d\n", lines, scale);
}

static int find(const int *table, int count, int key) {
    while (count-- && table[count] != key) continue;
    return count;
}

/* Both arms use the table, though only one leads to a stage. */
static void duplicates(void) {
    static int table[20], hits[20];
    int count = 0;
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        int key = scramble(i) % 20, known = find(table, count, key);
        if (known >= 0) {
            key = table[known / 2] + hits[known]++;
            if (key % 2) continue;
        } else {
            hits[count] = 1;
            table[count++] = key;
            key = triple(key);
        }
        printf("%d %d %d\n", known, key, count);
    }
}

/* The arm that skips the first stage shares a variable with the code after that stage. */
static void skipping_the_first(void) {
    int total = 0;
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        if (i % 3)
            total += scramble(i);
        else
            total /= 2;
        printf("%d\n", halve(total));
    }
}

static int reads;

static int next_input(void) { return ++reads > 50 ? -1 : reads % 4 ? reads : -2; }

/* The source itself sees the end of its input, and does not read past it. */
static void retries(void) {
    long total = 0;
#pragma spar stream reduce(+ : total)
    for (;;) {
        int x = next_input();
        if (x < 0) {
            if (x == -2) continue;
            break;
        }
        total += scramble(x);
    }
    printf("%ld %d\n", total, reads);
}

static void inner_loops(void) {
    int k;
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int x = 0;
        for (k = 0; k < i; k++) x += k;
        x = scramble(x);
        for (k = 0; k < 9; k++)
            if ((x += k) % 5 == 0) break;
        x = scramble(x);
        for (k = 0; k < x % 3; k++) printf("%d.%d\n", x, k);
    }
    printf("%d\n", k);
}

int main(void) {
    filters();
    routes();
    switches();
    gotos();
    bypasses();
    duplicates();
    skipping_the_first();
    retries();
    inner_loops();
}
