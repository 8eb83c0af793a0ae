/* A pointer whose reach is not proven takes its enclosing object along, with its distances and its alignment. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"
#include <stdint.h>
#include <sys/mman.h>
#include <wchar.h>

enum { ITEMS = 24, WIDTH = 16 };

SPAR_STAGE static int smooth(const int *centre, int radius) {
    observe_remote();
    int sum = centre[-1];
    for (int k = 0; k <= radius; k++) sum += centre[k];
    return sum;
}

static void smooth_all(int *values) {
    for (int i = 0; i < ITEMS; i++) values[i] = i * i;
#pragma spar stream
    for (int i = 1; i < ITEMS - 3; i++) printf("%d ", smooth(values + i, i % 4));
    puts("");
}

SPAR_STAGE static int second_field(const char *record) {
    observe_remote();
    return atoi(record + strlen(record) + 1);
}

SPAR_STAGE static int wide_length(const wchar_t *text) {
    observe_remote();
    return wcslen(text);
}

/* The source fills each record just before its item, and the first stage's table lies in the same block. */
static void refilled_arena(void) {
    char *arena = calloc(ITEMS + 1, WIDTH);
    memcpy(arena,
           "a\0"
           "1000",
           7);
    const char *table = arena;
#pragma spar stream
    for (int i = 1; i <= ITEMS; i++) {
        char own[WIDTH];
        wchar_t wide[WIDTH] = {0};
        snprintf(own, sizeof own, "key%c%d", 0, i * 3);
        wmemset(wide, L'w', i % WIDTH);
        printf("%d ", second_field(table) + second_field(own) + wide_length(wide));
    }
    puts("");
    free(arena);
}

static void mapped_file(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < ITEMS; i++) fprintf(file, "k%c%5d%c", 0, i * 11, 0);
    fflush(file);
    char *text = mmap(NULL, ITEMS * 8, PROT_READ, MAP_PRIVATE, fileno(file), 0);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", second_field(text + i * 8));
    puts("");
    munmap(text, ITEMS * 8);
    fclose(file);
}

struct packet {
    int size;
    unsigned char *bytes;
    const unsigned char *cursor;
};

SPAR_STAGE static long extend(struct packet *packet) {
    observe_remote();
    long used = packet->cursor - packet->bytes;
    packet->bytes = realloc(packet->bytes, packet->size + 1);
    packet->bytes[packet->size] = packet->bytes[packet->size - 1] + 1;
    packet->size++;
    return used;
}

static void bytes_without_length(void) {
#pragma spar stream
    for (int i = 1; i <= ITEMS; i++) {
        struct packet packet = {.size = 10 * i, .bytes = malloc(10 * i)};
        memset(packet.bytes, i, packet.size);
        packet.cursor = packet.bytes + 7 * i;
        long used = extend(&packet);
        printf("%ld %d %d ", used, packet.bytes[5], packet.bytes[packet.size - 1]);
        free(packet.bytes);
    }
    puts("");
}

struct cell {
    long value;
};

SPAR_STAGE static void number_cell(const struct cell *first, struct cell *cell) {
    observe_remote();
    cell->value = cell - first;
}

SPAR_STAGE static long between(const struct cell *from, const struct cell *to) {
    observe_remote();
    return (to - from) * 100 + from->value + to->value;
}

static void distances(void) {
    struct cell *cells = calloc(ITEMS, sizeof *cells);
#pragma spar stream
    for (int i = 1; i < ITEMS; i++) number_cell(cells, &cells[i]);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%ld ", between(&cells[i], &cells[i * 7 % ITEMS]));
    puts("");
    free(cells);
}

typedef float wide_vector __attribute__((vector_size(64)));

struct sector {
    _Alignas(8192) char bytes[8192];
};

__attribute__((noipa)) static int misplacement(const void *address, size_t alignment) {
    return (uintptr_t)address % alignment;
}

SPAR_STAGE static int check_places(const struct sector *sector, const wide_vector *vector, const float *inner, int k) {
    observe_remote();
    return misplacement(sector, 8192) + misplacement(vector, 64) + misplacement(inner, 64) + inner[k] + (*vector)[1];
}

static void alignments(void) {
    struct sector sector = {{1}};
    wide_vector vector = {1, 2};
    for (int round = 0; round < 4; round++) {
        char *raw = calloc(1, 300 + 16 * round);
        const float *inner = (const float *)(raw + (-(uintptr_t)raw & 63)) + 3;
#pragma spar stream
        for (int i = 0; i < 6; i++) printf("%d ", check_places(&sector, &vector, inner, i));
        free(raw);
    }
    puts("");
}

int main(void) {
    static int in_static[ITEMS];
    int on_stack[ITEMS], *in_heap = malloc(sizeof on_stack);
    smooth_all(in_static), smooth_all(on_stack), smooth_all(in_heap);
    free(in_heap);
    refilled_arena();
    mapped_file();
    bytes_without_length();
    distances();
    alignments();
}
