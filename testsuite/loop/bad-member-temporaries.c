/* A struct stays shared if an iteration may see what another has stored in it.  */
/* { dg-options "-fdump-ipa-all" } */
struct vec {
    double x, y;
};
struct vec seen_elsewhere;
static struct vec seen_by_callee;

void carried(int n, double *out) {
    struct vec gap = {0, 0};
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        gap.x = i;
        out[i] = gap.x + gap.y; /* { dg-error "gap" } */
        gap.y = out[i];
    }
}

void stored_on_one_branch(int n, double *out) {
    struct vec gap = {0, 0};
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        if (i < 1) gap.x = i;
        out[i] = gap.x; /* { dg-error "reads a part of .gap." } */
    }
}

void read_through_pointer(int n, double *out) {
    struct vec gap, *alias = &gap;
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        gap.x = i;
        out[i] = alias->x;
    }
}

void maybe_an_argument(int n, const struct vec *given, double *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        seen_elsewhere.x = i;
        out[i] = given->x;
    }
}

static double peek(void) { return seen_by_callee.x; } /* { dg-error "seen_by_callee" } */

void read_by_callee(int n, double *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        seen_by_callee.x = i;
        out[i] = peek();
    }
}

/* { dg-final { scan-ipa-dump-times "Plan of the marked loop" 5 "spar" } } */
/* { dg-final { scan-ipa-dump-not "private (gap|seen)" "spar" } } */
