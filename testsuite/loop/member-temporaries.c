/* A struct, union or short array from outside the loop, which each iteration fills before it reads, is its own.  */
/* { dg-spar-compare threads gpu } */
#include <stdio.h>

enum { N = 3000 };
struct vec {
    double x, y;
};
struct record {
    char tag;
    struct vec at;
    unsigned low : 3, high : 9;
    long kept;
};

static struct vec at[N], global_gap;
static double out[N];

static void show(const char *name) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += out[i] * (i % 13);
    printf("%s: %g\n", name, sum);
}

static double norm(const struct vec *v) { return v->x * v->x + v->y * v->y; }
static void flip(struct vec *v) { v->x = -v->x; }

static void in_inner_loop(void) {
    struct vec gap;
#pragma spar gpu
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 9; j++) {
            gap.x = at[i].x - at[j].x;
            gap.y = at[i].y - at[j].y;
            out[i] += gap.x * gap.x + gap.y * gap.y;
        }
    show("inner loop");
    printf("%g %g\n", gap.x, gap.y);
}

static void on_branches_and_by_address(int n) {
    struct vec gap = {5, 6};
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        if (i % 3)
            gap.x = at[i].x;
        else
            gap.x = 1;
        gap.y = i;
        flip(&gap);
        out[i] = norm(&gap) + gap.x;
    }
    show("branches");
    printf("%g %g\n", gap.x, gap.y);
}

/* `kept` comes from before the loop, and `low` has its last value from an earlier iteration than the rest.  */
static void some_members(void) {
    static struct record all[N];
    struct record r = {'a', {1, 2}, 3, 4, 77};
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        r.at = at[i];
        r.high = i % 500;
        out[i] = r.at.y + r.high + r.kept;
        if (i % 1000 == 6) {
            r.low = i / 1000;
            all[i] = r;
        }
    }
    show("some members");
    printf("%c %g %d %d %ld, %d %ld\n", r.tag, r.at.x, r.low, r.high, r.kept, all[1006].low, all[1006].kept);
}

static void arrays_unions_and_globals(void) {
    int pair[2];
    union {
        unsigned whole;
        unsigned char low;
    } pun;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        pair[0] = i, pair[1] = 2 * i;
        pair[i % 2] += 3;
        pun.whole = i * 77;
        if (i == 10) pun.low = 1;
        global_gap.x = pair[i / 2 % 2];
        out[i] = global_gap.x + global_gap.y + pun.low;
    }
    show("others");
    printf("%d %d %u %g\n", pair[0], pair[1], pun.whole, global_gap.x);
}

static void nested_marks(void) {
    struct vec gap;
#pragma spar gpu
    for (int i = 0; i < N / 30; i++) {
#pragma spar gpu
        for (int j = 0; j < 30; j++) {
            gap.x = i, gap.y = j;
            out[i * 30 + j] = norm(&gap);
        }
    }
    show("nested");
    printf("%g %g\n", gap.x, gap.y);
}

int main(void) {
    for (int i = 0; i < N; i++) at[i] = (struct vec){i % 7, i % 11};
    global_gap.y = 0.5;
    in_inner_loop();
    on_branches_and_by_address(N);
    on_branches_and_by_address(0);
    some_members();
    arrays_unions_and_globals();
    nested_marks();
}
