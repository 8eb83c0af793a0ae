/* What a stage on another rank does to an item's memory is found done on the root. */
/* { dg-spar-compare mpi threads } */
#include "parts/common.h"

struct series {
    int count;
    int *values SPAR_LEN("count");
};

SPAR_STAGE static void negate(const struct series *series) {
    observe_remote();
    for (int k = 0; k < series->count; k++) series->values[k] = -series->values[k];
}

SPAR_STAGE static void increase(struct series series) {
    observe_remote();
    for (int k = 0; k < series.count; k++) series.values[k] += k;
}

static struct series new_series(int count, int spare) {
    struct series series = {count, malloc((count + spare) * sizeof(int))};
    for (int k = 0; k < count + spare; k++) series.values[k] = count + k * 7 % 1000;
    return series;
}

static unsigned long digest_of(const int *values, int count) {
    unsigned long digest = count;
    for (int k = 0; k < count; k++) digest = mix(digest, values[k]);
    return digest;
}

/* Elements past the length stay as they were. */
static void in_place(void) {
#pragma spar stream
    for (int i = 0; i < 18; i++) {
        struct series series = new_series(1 << i, 2);
        int *before = series.values;
        if (i % 2)
            negate(&series);
        else
            increase(series);
        printf("%d %lx\n", series.values == before, digest_of(before, series.count + 2));
        free(before);
    }
}

SPAR_STAGE static void resize(struct series *series, int how) {
    observe_remote();
    int count = series->count;
    if (how == 0) {
        series->values = realloc(series->values, 3 * count * sizeof(int));
        for (series->count = count; series->count < 3 * count; series->count++) series->values[series->count] = count;
    } else if (how == 1) {
        series->count = count / 2;
        series->values = realloc(series->values, (count / 2 + 1) * sizeof(int));
    } else if (how == 2) {
        free(series->values);
        *series = new_series(count + 5, 0);
    } else if (how == 3) {
        free(series->values);
        *series = (struct series){0};
    } else {
        series->count = count / 3;
    }
}

SPAR_STAGE static struct series *replace(struct series *old) {
    observe_remote();
    struct series *fresh = NEW(struct series, old->count, old->values);
    free(old);
    return fresh;
}

static void reallocated(void) {
#pragma spar stream
    for (int i = 0; i < 36; i++) {
        struct series *series = malloc(sizeof *series);
        *series = new_series(1 << i / 2, 0);
        resize(series, i % 5);
        series = replace(series);
        series->values = realloc(series->values, (series->count + 1) * sizeof(int));
        printf("%lx\n", digest_of(series->values, series->count));
        free(series->values), free(series);
    }
}

struct unit {
    const char *name;
    int factor;
};

static const struct unit UNITS[] = {{"mm", 1}, {"cm", 10}, {"m", 1000}};
static struct unit custom;
static const char ODD[] = "odd";

struct length {
    long amount;
    const struct unit *unit;
    const char *remark;
};

SPAR_STAGE static void convert(struct length *length) {
    observe_remote();
    length->amount = length->amount * length->unit->factor + strlen(length->unit->name) + (length->unit == &UNITS[1]);
    length->unit = &UNITS[length->amount % 3];
    length->remark = length->amount % 2 ? ODD : "even";
}

static void static_targets(int factor) {
    custom = (struct unit){"custom", factor};
#pragma spar stream
    for (int i = 0; i < 12; i++) {
        struct length length = {i, i % 4 == 3 ? &custom : &UNITS[i % 4], NULL};
        convert(&length);
        printf("%ld %td %s %d\n", length.amount, length.unit - UNITS, length.remark, length.remark == ODD);
    }
}

/* The pointer into each object is declared before the pointer to the whole. */
struct cursor {
    int *at, *own;
    char *word, *line;
    struct series series;
    int left, right;
};

SPAR_STAGE static int *advance(struct cursor *c, int *one, int *other) {
    observe_remote();
    *c->at += 1000;
    *c->own += c->series.values[2];
    c->at = &c->series.values[c->series.count - 1];
    c->own = &c->right;
    *c->word = '_';
    c->word = strrchr(c->line, ' ');
    *one += 1, *other *= 2;
    return one;
}

static void interior_pointers(void) {
#pragma spar stream
    for (int i = 0; i < 12; i++) {
        struct cursor c = {.line = numbered("one two", i), .series = new_series(i + 3, 0), .left = i};
        c.at = &c.series.values[2], c.own = &c.left, c.word = c.line + 3;
        int x = i, y = 5;
        int *returned = advance(&c, &x, i % 2 ? &x : &y);
        printf("%td %d %d %s %td ", c.at - c.series.values, c.own == &c.right, c.left, c.line, c.word - c.line);
        printf("%d %d %d\n", x, y, returned == &x);
        free(c.line), free(c.series.values);
    }
}

struct order {
    int number;
    char *request, *reply;
    struct order *next;
};

SPAR_STAGE static void answer(struct order *order) {
    observe_remote();
    order->reply = numbered(order->request, order->number);
    free(order->request);
}

/* `reply` starts uninitialised, `request` ends dangling, and `next` is the source's business. */
static void unused_pointers(void) {
    struct order *first = NULL;
    for (int i = 0; i < 200; i++) {
        struct order *order = malloc(sizeof *order);
        order->number = i, order->request = numbered("request", i), order->next = first;
        first = order;
    }
#pragma spar stream
    while (first) {
        struct order *order = first;
        first = order->next;
        answer(order);
        puts(order->reply);
        free(order->reply), free(order);
    }
}

int main(void) {
    in_place();
    reallocated();
    static_targets(25);
    static_targets(304);
    interior_pointers();
    unused_pointers();
}
