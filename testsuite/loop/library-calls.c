/* Library calls that no other iteration can notice, and bounds whose calls only compute.  */
/* { dg-spar-compare threads serial } */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 40 };
static int size = N, seen;

static int store(int *place, int value) { return *place = value; }

static int limit(int depth) {
    int own;
    store(&own, size);
    return depth ? limit(depth - 1) : own;
}

static int digits(int x) {
    char *text = malloc(16), *rest;
    assert(text);
    snprintf(text, 16, "%d,", x * x);
    int count = strlen(strtok_r(text, ",", &rest));
    free(text);
    return count;
}

static void recurse(int depth, int *out) {
    int *places[1] = {out};
    if (depth) recurse(depth - 1, out);
#pragma spar gpu
    for (int i = 0; i < N; i++) places[0][i] += depth;
}

int main(void) {
    int out[N], copies[N];
    seen = limit(1);
#pragma spar gpu
    for (int i = 0; i < limit(2); i++) {
        unsigned seed = i;
        out[i] = digits(i) + rand_r(&seed) % 10 + !getenv("PATH");
        if (i == 7) fprintf(stderr, "at %d\n", i);
    }
    recurse(2, out);
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        FILE *own = tmpfile();
        fwrite(&out[i], sizeof out[i], 1, own);
        rewind(own);
        if (fread(&copies[i], sizeof copies[i], 1, own) != 1) perror("fread");
        fclose(own);
    }
    for (int i = 0; i < N; i++) printf("%d %d\n", copies[i], seen);
}
