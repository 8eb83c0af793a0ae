/* Pointers and counters that step by a fixed amount are worked out from the index, and end with their sequential values.  */
/* { dg-spar-compare threads gpu } */
/* { dg-output {^[^:]*$} } */
#include <stdio.h>

struct size {
    int width, height;
};

static unsigned cells[40000];
static long ticket = 5;

static void show(const unsigned *end) {
    unsigned digest = 0;
    for (int i = 0; i < 40000; i++) digest = digest * 31 + cells[i];
    printf("%u %td\n", digest, end - cells);
}

static void in_inner_loop(unsigned *out, int width, int height) {
    unsigned char serial = 7;
#pragma spar gpu
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            *out++ = x * y + serial;
            serial += 3;
        }
        out += 2;
    }
    printf("%d\n", serial);
    show(out);
}

static void on_every_branch(unsigned *out, const struct size *size) {
#pragma spar gpu
    for (int y = size->height; y > 3; y -= 2)
        for (int x = size->width - 1; x >= 0; x -= 3)
            for (unsigned channel = 0; channel != 2; channel++)
                if ((x ^ y) & 1)
                    *out++ = x;
                else
                    *out = y + channel, out++;
    show(out);
}

static void collapsed_and_backwards(int rows, int columns, int stride) {
    int at = 39999;
#pragma spar gpu collapse(2)
    for (int y = 1; y <= rows; y++)
        for (int x = 0; x < columns; x++) {
            cells[at] += ticket++;
            at -= stride;
        }
    printf("%ld\n", ticket);
    show(cells + at);
}

int main(int argc, char **argv) {
    for (int width = -1; width < 300; width += 100) {
        in_inner_loop(cells, width, 100);
        on_every_branch(cells + argc, &(struct size){width, 90});
        collapsed_and_backwards(width / 10, 50, 1 + argc);
    }
}
