#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plain-library.h"

static char name[] = "five!", table[] = "shared input";

static void load(struct codec **codec) { *codec = codec_load(name); }

static void unload(struct codec **codec) { codec_free(*codec); }

SPAR_STAGE static int encode(struct codec **codec, int value) { return codec_apply(*codec, value); }

SPAR_STAGE static int length(const char *word) { return strlen(word); }

SPAR_STAGE static int pump_into(char *out) { return pump(&(struct pipe){table, out}); }

int main(void) {
    struct codec *codec;
    load(&codec);
#pragma spar stream scratch(codec : load, unload)
    for (int i = 0; i < 50; i++) printf("%d\n", encode(&codec, i));
    unload(&codec);

    struct words words = {0};
#pragma spar stream
    for (char *word; (word = read_word(&words));) {
        printf("%d\n", length(word));
        free(word);
    }
#pragma spar stream
    for (int i = 0; i < 50; i++) {
        char out;
        printf("%d\n", pump_into(&out));
    }
#ifdef RACES
    const char *first = peek_word(&words);
#pragma spar stream
    while (peek_word(&words)) printf("%d\n", length(first));
    char out;
#pragma spar stream
    for (int i = 0; i < 50; i++) printf("%d\n", pump_into(&out));
#endif
}
