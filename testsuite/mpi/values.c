/* Each kind of type reaches a stage on another rank, and comes back. */
/* { dg-spar-compare mpi mpi-alone threads } */
#include "parts/common.h"
#include <complex.h>

enum colour { RED, BLUE = 70000 };

SPAR_STAGE static long double scalars(bool b, signed char c, enum colour e, float f, long double l, __int128 wide,
                                      double complex z) {
    observe_remote();
    return b + c + (int)e + f + l + (long)(wide >> 70) + cimag(z);
}

struct plain {
    char tag;
    double grid[2][3];
    int low : 3;
    unsigned high : 20;
    union {
        float real;
        unsigned bits;
    };
    struct __attribute__((packed)) {
        char pad;
        long odd;
    } packed;
    _Alignas(64) short aligned;
};

SPAR_STAGE static struct plain by_value(struct plain p, const struct plain *same) {
    observe_remote();
    observe_expect((size_t)same % 64 == 0, "an object keeps its alignment");
    p.tag++, p.low = -p.low, p.high += p.bits >> 20;
    p.grid[0][0] = same->grid[1][2] + p.packed.odd + same->aligned;
    return p;
}

SPAR_STAGE static int no_arguments(void) {
    observe_remote();
    return 7;
}

static void without_pointers(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        long double sum = scalars(i % 2, -i, i % 3 ? BLUE : RED, i / 4.0f, i / 3.0L, (__int128)i << 72, CMPLX(1, i));
        struct plain p = {'a', {{0}, {0, 0, i}}, i % 4, i * 999, {i * 1.5f}, {0, -7L * i}, 3};
        struct plain q = by_value(p, &p);
        int seven = no_arguments();
        printf("%La %c%c %d %u %g %d\n", sum, p.tag, q.tag, q.low, q.high, q.grid[0][0], seven);
    }
}

SPAR_STAGE static void bounded(int n, int m, const int in[n], long table[n][m], int pair[static 2]) {
    observe_remote();
    for (int y = 0; y < n; y++)
        for (int x = 0; x < m; x++) table[y][x] = in[y] * (x + pair[0]);
    pair[1] = n * m;
}

SPAR_STAGE static unsigned long stated(const void *bytes SPAR_LEN("2 * half + 1"), int half) {
    observe_remote();
    unsigned long digest = 0;
    for (int k = 0; k <= 2 * half; k++) digest = mix(digest, ((const unsigned char *)bytes)[k]);
    return digest;
}

static void parameters(void) {
#pragma spar stream
    for (int n = 1; n < 20; n++) {
        int *in = calloc(n, sizeof *in), pair[2] = {n};
        long(*table)[3] = calloc(n, sizeof *table);
        for (int k = 0; k < n; k++) in[k] = k * 0x010203 % 77777;
        bounded(n, 3, in, table, pair);
        unsigned long digest = stated(table, n * 4);
        printf("%ld %d %lx\n", table[n - 1][2], pair[1], digest);
        free(in), free(table);
    }
}

static int channels;

struct label {
    char *text;
    int *weight;
};

struct picture {
    short *pixels SPAR_LEN("size.w * size.h * channels");
    struct {
        unsigned char w, h;
    } size;
    size_t label_count;
    struct label *labels SPAR_LEN("label_count");
    const char **words SPAR_LEN("label_count");
    struct label corners[2];
};

static unsigned long read_label(unsigned long digest, const struct label *label) {
    return mix(mix(digest, label->text ? strlen(label->text) : 99), label->weight ? *label->weight : -1);
}

SPAR_STAGE static unsigned long inspect(const struct picture *p) {
    observe_remote();
    unsigned long digest = p->pixels != NULL;
    for (int k = 0; k < p->size.w * p->size.h * channels; k++) digest = mix(digest, p->pixels[k]);
    for (size_t k = 0; k < p->label_count; k++) digest = mix(read_label(digest, &p->labels[k]), strlen(p->words[k]));
    return read_label(read_label(digest, &p->corners[0]), &p->corners[1]);
}

/* Some arrays are empty, with a null pointer or without, and some are large enough to be sent from where they lie. */
static struct picture new_picture(int i) {
    struct picture p = {.size = {i % 6 * 50, i * 10}, .label_count = i % 4, .corners = {{strdup("")}}};
    int count = p.size.w * p.size.h * channels;
    if (i) p.pixels = malloc(count * sizeof *p.pixels + 1);
    for (int k = 0; k < count; k++) p.pixels[k] = k * i;
    p.labels = calloc(4, sizeof *p.labels), p.words = calloc(4, sizeof *p.words);
    for (int k = 0; k < i % 4; k++) {
        p.labels[k] = (struct label){numbered("label", i * k), k ? NEW(int, k + i) : NULL};
        p.words[k] = k ? p.labels[k - 1].text : "literal";
    }
    return p;
}

static void members(void) {
    channels = 3;
#pragma spar stream
    for (int i = 0; i < 24; i++) {
        struct picture p = new_picture(i);
        printf("%lx\n", inspect(&p));
        for (size_t k = 0; k < p.label_count; k++) free(p.labels[k].text), free(p.labels[k].weight);
        free(p.pixels), free(p.labels), free(p.words), free(p.corners[0].text);
    }
}

struct packet {
    int size;
    long words[] SPAR_LEN("size");
};

/* The slots past `used` hold no valid pointer. */
struct shelf {
    int used;
    char *slots[4] SPAR_LEN("used");
};

SPAR_STAGE static struct packet *append(struct packet *packet, struct shelf *shelf) {
    observe_remote();
    packet = realloc(packet, sizeof *packet + (packet->size + shelf->used) * sizeof(long));
    for (int k = 0; k < shelf->used; k++) packet->words[packet->size++] = strlen(shelf->slots[k]);
    shelf->slots[shelf->used++] = strdup("last");
    return packet;
}

static void array_members(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        struct packet *packet = malloc(sizeof *packet + i * sizeof(long));
        for (packet->size = 0; packet->size < i; packet->size++) packet->words[packet->size] = packet->size * i;
        struct shelf shelf;
        memset(&shelf, 0x5a, sizeof shelf);
        for (shelf.used = 0; shelf.used < i % 4; shelf.used++) shelf.slots[shelf.used] = numbered("slot", i * i);
        packet = append(packet, &shelf);
        for (int k = 0; k < packet->size; k++) printf("%ld ", packet->words[k]);
        while (shelf.used--) puts(shelf.slots[shelf.used]), free(shelf.slots[shelf.used]);
        free(packet);
    }
}

SPAR_STAGE static char *shout(char *text, const int *times, long **result) {
    observe_remote();
    if (!text) return NULL;
    for (char *c = text; *c; c++)
        if (*c >= 'a') *c -= 'a' - 'A';
    if (times) *result = NEW(long, strlen(text) + *times);
    return strdup(text);
}

static void strings_and_single_objects(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        char *text = i % 5 ? numbered("item", i) : NULL;
        int times = i;
        long *result = NULL;
        char *copy = shout(text, i % 2 ? &times : NULL, &result);
        printf("%s %s %ld\n", text ? text : "-", copy ? copy : "-", result ? *result : -1);
        free(text), free(copy), free(result);
    }
}

int main(void) {
    without_pointers();
    parameters();
    members();
    array_members();
    strings_and_single_objects();
}
