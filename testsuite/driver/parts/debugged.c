#include <stdio.h>

struct pair {
    int low, high;
};

__attribute__((spar_stage)) static int weigh(const struct pair *pair, int scale) {
    int width = pair->high - pair->low;
    return width * scale; /* in the stage */
}

static long stream(int count, int scale) {
    long total = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) {
        int digits[count];
        struct pair pair = {i, 3 * i};
        digits[1] = i + scale;                  /* in the source */
        int weight = weigh(&pair, scale);       /* at the call */
        total += weight + pair.low + digits[1]; /* in the sink */
        printf("item %d\n", i);                 /* at the end */
    }
    return total;
}

static void fill(int count, int scale, int cells[count]) {
#pragma spar gpu
    for (int i = 0; i < count; i++) {
        int square = i * i;
        cells[i] = square * scale; /* in the marked loop */
    }
}

int main(int argc, char **argv) {
    int cells[10];
    fill(10, argc + 6, cells);
    printf("%s: %ld\n", argv[0], stream(10, argc + 6) + cells[9]);
}
