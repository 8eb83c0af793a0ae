/* A pointer that nothing bounds reaches the object that holds it, and tables of pointers go to any depth.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 14 14 } */
/* { dg-output ".*'from' points into no heap block, variable or mapped file that is known; give its length in an extent clause" } */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 200 };

struct cell {
    int count;
    const char *name;
    int *items;
};

static int order[N], first[N], second[N];

__attribute__((noipa)) static void gather(const int *from, int sign) {
    static int to[N];
#pragma spar gpu
    for (int i = 0; i < N; i++) to[i] = from[sign * order[i] - (sign < 0)];
    printf("%d %d\n", to[1], to[N - 1]);
}

static int *filled(int *numbers, int count, int factor) {
    for (int i = 0; i < count; i++) numbers[i] = factor * i;
    return numbers;
}

static void objects(void) {
    int on_stack[N], *block = malloc(N * sizeof *block);
    gather(filled(block, N, 2), 1);
    block = realloc(block, 2 * N * sizeof *block);
    gather(filled(block, 2 * N, 3) + N, 1);
    gather(filled(first, N, 4) + N, -1);
    gather(filled(second, N, 5) + N, -1);
    gather(filled(on_stack, N, 6), 1);
    FILE *file = tmpfile();
    fwrite(block, sizeof *block, N, file);
    fflush(file);
    gather(mmap(NULL, sizeof first, PROT_READ, MAP_PRIVATE, fileno(file), 0), 1);
    gather(filled(mmap(NULL, sizeof first, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), N, 7), 1);
    free(block);
}

static void cells(void) {
    struct cell **planes = malloc(5 * sizeof *planes);
    for (int z = 0; z < 5; z++) {
        planes[z] = malloc(7 * sizeof **planes);
        for (int y = 0; y < 7; y++)
            planes[z][y] = (struct cell){y, "cell", y ? filled(malloc(y * sizeof(int)), y, z) : NULL};
    }
    for (int step = 0; step < 6; step++) {
#pragma spar gpu
        for (int z = 0; z < 5; z++)
            for (int y = 0; y < 7; y++)
                for (int k = 0; k < planes[z][y].count; k++) planes[z][y].items[k] += y + k;
        if (step == 2) planes[4][6].items = filled(calloc(6, sizeof(int)), 6, 100);
        if (step == 3) planes[3][5].items = realloc(planes[3][5].items, 9 * sizeof(int));
        printf("%d %d\n", planes[4][6].items[5], planes[3][5].items[4]);
    }
}

static void cube(void) {
    int *cells = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *rows[12], **planes[3];
    for (int i = 0; i < 12; i++) rows[i] = filled(cells + 10 * i, 5, i), planes[i / 4] = rows + i / 4 * 4;
    for (int step = 0; step < 2; step++) {
#pragma spar gpu extent(planes[3][4][5])
        for (int z = 0; z < 3; z++)
            for (int y = 0; y < 4; y++)
                for (int x = 0; x < 5; x++) planes[z][y][x] *= 3;
    }
    printf("%d\n", planes[2][3][4]);
}

int main(void) {
    for (int i = 0; i < N; i++) order[i] = i * 7 % N;
    objects();
    cells();
    cube();
}
