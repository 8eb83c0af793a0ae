/* A stage that is seen to go beyond what a type describes, where there are pointers. */
/* { dg-options "-fspar-backend=mpi" } */
#include <spar.h>

struct shape {
    int kind;
};

struct circle {
    struct shape shape;
    double *radius;
};

struct text {
    int length;
    const char *language;
    char letters[1];
};

SPAR_STAGE static double area(const struct shape *shape) { /* { dg-warning "shape.*beyond the type" } */
    return *((const struct circle *)shape)->radius;
}

SPAR_STAGE static int last(const struct text *text) { /* { dg-warning "text.*beyond the type" } */
    return text->letters[text->length - 1];
}

SPAR_STAGE static int corner(int n, struct circle *const rows[n]) { /* { dg-warning "rows.*leads to rows" } */
    return rows[n - 1][n - 1].shape.kind;
}

void run(struct shape **shapes, struct text **texts, struct circle **rows) {
#pragma spar stream
    for (int i = 0; i < 9; i++) area(shapes[i]);
#pragma spar stream
    for (int i = 0; i < 9; i++) last(texts[i]);
#pragma spar stream
    for (int i = 0; i < 9; i++) corner(i + 1, rows);
}
