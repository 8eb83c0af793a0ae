/* The library of store.h, which yields the squares up to 40 * 40 and keeps only the latest. */
#include "store.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAST = 40 };

struct store {
    int count;
    char text[16];
    struct entry entry;
};

struct store *store_open(const char *name) {
    return name ? calloc(1, sizeof(struct store)) : NULL;
}

void store_close(struct store *store) { free(store); }

int store_step(struct store *store) {
    store->count++;
    store->entry.key = store->count * store->count;
    snprintf(store->text, sizeof store->text, "%d", store->entry.key);
    return store->count <= LAST;
}

char *store_gets(struct store *store, char *buffer, int size) {
    if (!store_step(store)) return NULL;
    snprintf(buffer, size, "%s", store->text);
    return buffer;
}

const char *store_text(struct store *store) { return store->text; }

struct span store_span(struct store *store) {
    return (struct span){store->text, sizeof store->text};
}

int store_next(struct store *store, struct entry **entry) {
    *entry = &store->entry;
    return store_step(store);
}

int store_scan(struct store *store, const char *format, ...) {
    if (!store_step(store)) return 0;
    va_list targets;
    va_start(targets, format);
    int count = vsscanf(store->text, format, targets);
    va_end(targets);
    return count;
}

int codec_run(struct codec *codec) {
    intptr_t count = (intptr_t)codec->opaque + 1;
    codec->opaque = (void *)count;
    sprintf(codec->next_out, "%d", (int)(count * count));
    return count <= LAST;
}
