/* { dg-options "-fspar-backend=mpi" } */
int limit;

static void add_up_to_limit(int *into, int *from) { *into = *into + *from < limit ? *into + *from : limit; }

int capped(int n, const int *values) {
    int sum = 0;
#pragma spar gpu distribute reduce(add_up_to_limit: sum) /* { dg-error "where .limit. has no value" } */
    for (int i = 0; i < n; i++) sum += values[i];
    return sum;
}

void nested(int n, int out[n][n]) {
#pragma spar gpu
    for (int y = 0; y < n; y++) {
#pragma spar gpu distribute /* { dg-error "only an outermost marked loop" } */
        for (int x = 0; x < n; x++) out[y][x] = 0;
    }
}
