/* The serial back end makes the same checks as the others.  */
/* { dg-options "-fspar-backend=serial" } */
int next_size(void);

int sum(int n, const int *v) {
    int total = 0;
#pragma spar gpu
    for (int i = 0; i < n; i++) total += v[i]; /* { dg-error ".total. carries a value.*reduce" } */
    return total;
}

void skip(int n, int *v) {
#pragma spar gpu
    for (int i = 0; i < n; i++) v[i++] = 0; /* { dg-error "cannot change its index .i." } */
}

void shrink(int n, int *v) {
#pragma spar gpu
    for (int i = 0; i < n; i++) n = v[i]; /* { dg-error "cannot change .n." } */
}

void unseen(int *v) {
#pragma spar gpu /* { dg-error ".next_size. may have side effects" } */
    for (int i = 0; i < next_size(); i++) v[i] = 0;
}
