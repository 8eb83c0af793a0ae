/* A library may do all that its prototypes allow. */
#include "parts/store.h"

__attribute__((spar_stage)) static int parse(const char *text) { return text[0]; }

__attribute__((spar_stage)) static int key_of(const struct entry *entry) { return entry->key; }

int returns_its_buffer(struct store *store) {
    char buffer[64], *line;
    int sum = 0;
#pragma spar stream
    while ((line = store_gets(store, buffer, sizeof buffer)))
        sum += parse(line); /* { dg-error "is refilled by the source" } */
    return sum;
}

int lends_from_handle(struct store *store) {
    int sum = 0;
#pragma spar stream
    while (store_step(store)) {
        const char *text = store_text(store);
        sum += parse(text); /* { dg-error "is refilled by the source" } */
    }
    return sum;
}

int lends_in_struct(struct store *store) {
    int sum = 0;
#pragma spar stream
    while (store_step(store)) {
        struct span span = store_span(store);
        sum += parse(span.text); /* { dg-error "is refilled by the source" } */
    }
    return sum;
}

int lends_through_argument(struct store *store) {
    int sum = 0;
#pragma spar stream
    for (;;) {
        struct entry *entry;
        if (!store_next(store, &entry)) break;
        sum += key_of(entry); /* { dg-error "is refilled by the source" } */
    }
    return sum;
}

int writes_extra_argument(struct store *store) {
    char word[32];
    int sum = 0;
#pragma spar stream
    while (store_scan(store, "%31s", word)) sum += parse(word); /* { dg-error "'word' is refilled by the source" } */
    return sum;
}

int writes_through_member(struct codec *codec) {
    char out[64];
    int sum = 0;
    codec->next_out = out;
#pragma spar stream
    while (codec_run(codec)) sum += parse(out); /* { dg-error "'out' is refilled by the source" } */
    return sum;
}

static int decode_into(struct codec *codec, char *out) {
    codec->next_out = out;
    return codec_run(codec);
}

int writes_through_member_in_helper(struct codec *codec) {
    char out[64];
    int sum = 0;
#pragma spar stream
    while (decode_into(codec, out)) sum += parse(out); /* { dg-error "'out' is refilled by the source" } */
    return sum;
}
