/* Built without the plugin, so only its prototypes count. */
#include <stdlib.h>
#include <string.h>

#include "plain-library.h"

struct codec {
    char name[16];
    int calls;
};

struct codec *codec_load(const char *name) {
    struct codec *codec = calloc(1, sizeof *codec);
    strncpy(codec->name, name, sizeof codec->name - 1);
    return codec;
}

int codec_apply(struct codec *codec, int value) { return codec->calls++, value * strlen(codec->name); }

void codec_free(struct codec *codec) { free(codec); }

char *read_word(struct words *words) {
    if (words->count == 50) return NULL;
    char *word = calloc(1, 64);
    return memset(word, 'a', ++words->count);
}

const char *peek_word(struct words *words) {
    return words->count == 50 ? NULL : memset(words->last, 'a', ++words->count);
}

int pump(struct pipe *pipe) { return *pipe->next_out = *pipe->next_in + 1; }
