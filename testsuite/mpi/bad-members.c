/* What cannot travel is an error at its member or parameter. */
/* { dg-options "-fspar-backend=mpi" } */
#include "parts/common.h"

struct hidden;
void unseen(char *text);

struct opaque {
    void *context;         /* { dg-warning {context.*spar_len.*spar_codec.*local} } */
    FILE *input;           /* { dg-warning {input.*spar_codec.*local} } */
    int (*callback)(int);  /* travels */
    struct hidden *handle; /* { dg-warning {handle.*spar_codec} } */
};

int open_hidden(struct hidden *handle);

SPAR_STAGE static int use_opaque(struct opaque *o) {
    return *(int *)o->context + fileno(o->input) + o->callback(1) + open_hidden(o->handle);
}

/* Nothing says which of these are in use, and so which pointers to follow. */
struct box {
    int *value;
};

struct unsized {
    struct box *indexed;   /* { dg-warning {indexed.*spar_len} } */
    struct box *stepped;   /* { dg-warning {stepped.*spar_len} } */
    struct box *in_callee; /* { dg-warning {in_callee.*spar_len} } */
    struct box *single;
    unsigned char *raw;
    char *growing, *handed, *string;
};

static int third(const struct box *boxes) { return *boxes[2].value; }

SPAR_STAGE static int use_unsized(struct unsized *u, int k) {
    strcat(u->growing, u->string);
    unseen(u->handed);
    return *u->indexed[k].value + *(u->stepped + k)->value + third(u->in_callee) + u->raw[k] + *u->single->value;
}

struct flexible {
    int count;
    int tail[]; /* { dg-warning {tail.*spar_len} } */
};

/* The union and its pointer share a line, since either may be blamed. */
/* clang-format off */
struct tagged { union { long number; int *boxed; } either; }; /* { dg-warning {(either|boxed).*spar_codec} } */
/* clang-format on */

struct inner {
    void *deep; /* { dg-warning {deep.*spar_len} } */
};

struct outer {
    struct inner *inner;
};

SPAR_STAGE static int use_shapes(struct flexible *f, struct tagged t, struct outer o) {
    return f->tail[f->count - 1] + *t.either.boxed + *(int *)o.inner->deep;
}

/* { dg-warning {samples.*spar_len} .+1 } */
SPAR_STAGE static int use_parameter(const struct box *samples, int k) { return *samples[k].value; }

struct made {
    void *product; /* { dg-warning {product.*spar_len} } */
};

SPAR_STAGE static struct made make(int size) { return (struct made){malloc(size)}; }

static struct box *lookup; /* { dg-warning {lookup.*spar_len} } */

SPAR_STAGE static int use_global(int k) { return *lookup[k].value; }

struct opaque *next_opaque(void);
struct unsized *next_unsized(void);
struct flexible *next_flexible(void);
struct tagged next_tagged(void);
struct outer next_outer(void);

void run(const struct box *samples, struct box *table) {
    lookup = table;
#pragma spar stream
    for (int i = 0; i < 9; i++) use_opaque(next_opaque());
#pragma spar stream
    for (int i = 0; i < 9; i++) use_unsized(next_unsized(), i);
#pragma spar stream
    for (int i = 0; i < 9; i++) use_shapes(next_flexible(), next_tagged(), next_outer());
#pragma spar stream
    for (int i = 0; i < 9; i++) use_parameter(samples, i);
#pragma spar stream
    for (int i = 0; i < 9; i++) free(make(i).product);
#pragma spar stream
    for (int i = 0; i < 9; i++) use_global(i);
}
