/* Routing, errno and jumps, around stages on other ranks. */
/* { dg-spar-compare mpi threads } */
#include "parts/common.h"
#include <errno.h>

/* Early items are slow, so that later ones overtake them. */
SPAR_STAGE static int first(int x) {
    observe_remote();
    if (x % 16 == 3) observe_sleep(2000);
    return x * 5 + 1;
}

SPAR_STAGE static int second(int x) {
    observe_remote();
    return x ^ 0x55;
}

SPAR_STAGE static char *spell(int x) {
    observe_remote();
    return numbered("spelt", x);
}

static void routing(void) {
#pragma spar stream
    for (int i = 0; i < 90; i++) {
        int x = i;
        char *text = NULL;
        if (i % 7 == 0) continue;
        switch (i % 4) {
        case 0: x = first(x); break;
        case 1: x = second(x); break;
        case 2: x = second(first(x)); break;
        }
        if (x % 5 == 2) continue;
        if (x % 3 == 0) text = spell(x);
        printf("%d %s\n", x, text ? text : "-");
        free(text);
    }
}

SPAR_STAGE static long parse(const char *text) {
    observe_remote();
    return strtol(text, NULL, 10);
}

SPAR_STAGE static int read_errno(void) {
    observe_remote();
    return errno;
}

static void error_numbers(void) {
#pragma spar stream
    for (int i = 0; i < 31; i++) {
        errno = i % 2 ? EDOM : 0;
        long value = parse(i % 3 ? "12" : "99999999999999999999999");
        int seen = read_errno(), after = errno;
        printf("%ld %d %d\n", value, seen, after);
        errno = after;
    }
    printf("%d\n", errno);
}

/* Every item from `stop` on would leave. */
static int between_stages(int how, int stop) {
    int i, x = -1, sum = 0;
#pragma spar stream
    for (i = 0; i < 200; i++) {
        x = first(i);
        if (x > stop * 5) {
            if (how == 0) break;
            if (how == 1) return x + sum;
            goto away;
        }
        sum += second(x);
    }
    printf("ended %d %d %d\n", i, x, sum);
    return 0;
away:
    printf("went %d %d %d\n", i, x, sum);
    return 1;
}

static void from_the_sink(int stop) {
    int i = 0, sum = 0;
#pragma spar stream
    while (true) {
        sum += first(i++);
        if (sum > stop) break;
    }
    printf("%d %d\n", i, sum);
}

int main(void) {
    routing();
    error_numbers();
    for (int how = 0; how < 3; how++)
        for (int stop = 0; stop < 400; stop = stop * 8 + 3) printf("%d\n", between_stages(how, stop));
    from_the_sink(0);
    from_the_sink(50000);
    routing();
}
