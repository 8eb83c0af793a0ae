/* Uses of a library that const, an attribute or a release shows to be safe. */
#include "parts/store.h"
#include <stdlib.h>

__attribute__((spar_stage)) static int parse(const char *text) { return text[0]; }

__attribute__((spar_stage)) static int bump(struct entry *entry) { return ++entry->key; }

int has_malloc_attribute(struct store *store) {
    int sum = 0;
#pragma spar stream
    for (char *text; (text = store_copy(store));) sum += parse(text);
    return sum;
}

struct job {
    struct entry *entry;
};

static struct job *next_job(struct store *store) {
    struct job *job = malloc(sizeof *job);
    job->entry = store_take(store);
    return job;
}

static void finish_job(struct job *job) {
    entry_destroy(job->entry);
    free(job);
}

int is_released_in_helper(struct store *store) {
    int sum = 0;
#pragma spar stream
    while (store_step(store)) {
        struct job *job = next_job(store);
        sum += bump(job->entry);
        finish_job(job);
    }
    return sum;
}

int is_released_after_argument(struct store *store) {
    int sum = 0;
#pragma spar stream
    for (;;) {
        struct entry *entry;
        if (!store_next(store, &entry)) break;
        sum += bump(entry);
        free(entry);
    }
    return sum;
}

int picks_by_index(const struct store *store) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) sum += bump(store_at(store, i));
    return sum;
}

__attribute__((spar_stage)) static int works_on_clone(const struct store *model) {
    return store_step(store_clone(model));
}

int clones_for_each_item(const struct store *model) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) sum += works_on_clone(model);
    return sum;
}

__attribute__((spar_stage)) static int only_reads(const char *name, char *input, const char *table, void *context) {
    char out[64];
    struct codec codec = {.next_in = input, .next_out = out, .table = table, .opaque = context};
    struct store *own = store_open(name);
    store_printf(own, "%s", input);
    return codec_run(&codec) + checksum(input, 8) + store_step(own);
}

int shares_what_is_only_read(const char *name, char *input, char *table, int *context) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) sum += only_reads(name, input, table, context);
    return sum;
}

static int decode_into(struct codec *codec, char *out) {
    codec->next_out = out;
    return codec_run(codec);
}

int has_buffer_for_each_item(struct codec *codec) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        char *out = malloc(64);
        codec_reset(codec);
        codec->next_out = out;
        codec_run(codec);
        sum += parse(out);
        free(out);
    }
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        char out[64];
        decode_into(codec, out);
        sum += parse(out);
    }
    return sum;
}
