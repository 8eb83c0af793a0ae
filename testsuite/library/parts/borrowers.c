/* Streams whose sources lend what a library refills, in each way that its prototypes allow. */
#include "store.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((spar_stage)) static int parse(const char *text) {
    usleep(300);
    return atoi(text);
}

__attribute__((spar_stage)) static int key_of(const struct entry *entry) {
    usleep(300);
    return entry->key;
}

int returns_its_buffer(struct store *store) {
    char buffer[64], *line;
    int sum = 0;
#pragma spar stream
    while ((line = store_gets(store, buffer, sizeof buffer))) sum += parse(line);
    return sum;
}

int lends_from_handle(struct store *store) {
    int sum = 0;
#pragma spar stream
    while (store_step(store)) {
        const char *text = store_text(store);
        sum += parse(text);
    }
    return sum;
}

int lends_in_struct(struct store *store) {
    int sum = 0;
#pragma spar stream
    while (store_step(store)) {
        struct span span = store_span(store);
        sum += parse(span.text);
    }
    return sum;
}

int lends_through_argument(struct store *store) {
    int sum = 0;
#pragma spar stream
    for (;;) {
        struct entry *entry;
        if (!store_next(store, &entry)) break;
        sum += key_of(entry);
    }
    return sum;
}

int writes_extra_argument(struct store *store) {
    char word[32];
    int sum = 0;
#pragma spar stream
    while (store_scan(store, "%31s", word)) sum += parse(word);
    return sum;
}

int writes_through_member(struct codec *codec) {
    char out[64];
    int sum = 0;
    codec->next_out = out;
#pragma spar stream
    while (codec_run(codec)) sum += parse(out);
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
    while (decode_into(codec, out)) sum += parse(out);
    return sum;
}

int main(void) {
    int (*const from_store[])(struct store *) = {returns_its_buffer, lends_from_handle, lends_in_struct,
                                                 lends_through_argument, writes_extra_argument};
    for (int i = 0; i < 5; i++) {
        struct store *store = store_open("numbers");
        printf("%d\n", from_store[i](store));
        store_close(store);
    }
    struct codec first = {0}, second = {0};
    printf("%d\n", writes_through_member(&first));
    printf("%d\n", writes_through_member_in_helper(&second));
}
