/* Has something for each of the compiler's instrumenting flags to act on, in a marked loop and in a stream.  */
#include <stdio.h>

enum { N = 500 };
struct cell {
    char tag;
    double weight;
    int counts[3];
};
static int out[N], in[N + 1];

static int twice(int x) { return 2 * x; }

static int pick(const int *table, int k) {
    int chosen;
    switch (k % 3) {
    case 0: chosen = table[0] << 1; break;
    case 1: chosen = twice(table[k % 4]); break;
    case 2: chosen = 9000 - table[3] / (k % 5 + 1); break;
    default: __builtin_unreachable();
    }
    return chosen;
}

__attribute__((spar_stage)) static int weigh(int x) {
    struct cell cell;
    cell.counts[x % 3] = twice(x);
    return cell.counts[x % 3] + 1;
}

int main(int argc, char **argv) {
    int width = argc + 2;
    long total = 0;
    (void)argv;
    for (int i = 0; i <= N; i++) in[i] = i * 7 % 31;
#pragma spar gpu reduce(+: total) distribute
    for (int i = 0; i < N; i++) {
        int powers[4], window[width];
        struct cell cell;
        _Bool is_odd = i % 2;
        float scale = 1.5f;
        for (int k = 0; k < 4; k++) powers[k] = i << k;
        for (int k = 0; k < width; k++) window[k] = in[i + 1] + k;
        cell.weight = scale * in[i];
        cell.counts[i % 3] = window[i % width];
        out[i] = pick(powers, i) + (int)(cell.weight / 2) + cell.counts[i % 3] + is_odd;
        total += out[i];
    }
#pragma spar stream
    for (int i = 0; i < N; i += 50) {
        int pair[2], weight;
        pair[i % 2] = out[i];
        weight = weigh(pair[i % 2]);
        if (i == 400) break;
        printf("%d ", weight);
    }
    printf("%ld\n", total);
    return 0;
}
