/* A part of a reduction must not get out, nor be changed in a way that the operator cannot merge.  */
/* { dg-options "-fspar-backend=threads" } */

void prefix(int n, const int *v, int *out) {
    int sum = 0;
#pragma spar gpu reduce(+ : sum)
    for (int i = 0; i < n; i++) out[i] = sum += v[i]; /* { dg-error ".sum. holds only a part" } */
}

int compact(int n, const int *v, int *out) {
    int count = 0;
#pragma spar gpu reduce(+ : count)
    for (int i = 0; i < n; i++)
        if (v[i]) out[count++] = v[i]; /* { dg-error ".count. holds only a part" } */
    return count;
}

int position(int n, const int *v) {
    int low = v[0], at = 0;
#pragma spar gpu reduce(min : low) /* { dg-error ".low. holds only a part" } */
    for (int i = 0; i < n; i++)
        if (v[i] < low) low = v[i], at = i;
    return at;
}

int wrong_operators(int n, const int *v) {
    int hash = 0, top = 0, capped = 0;
#pragma spar gpu reduce(+ : hash) /* { dg-error "reduce.\\+: hash.. cannot merge" } */
    for (int i = 0; i < n; i++) hash = hash * 31 + v[i];
#pragma spar gpu reduce(max : top) /* { dg-error "reduce.max: top.. cannot merge" } */
    for (int i = 0; i < n; i++) top += v[i];
#pragma spar gpu reduce(+ : capped) /* { dg-error "cannot merge what this does with .capped." } */
    for (int i = 0; i < n; i++)
        if (capped < 100) capped += v[i];
    return hash + top + capped;
}
