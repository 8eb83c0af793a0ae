#ifndef PLAIN_LIBRARY_H
#define PLAIN_LIBRARY_H

struct codec;

struct words {
    int count;
    char last[64];
};

struct pipe {
    char *next_in, *next_out;
};

struct codec *codec_load(const char *name);
int codec_apply(struct codec *codec, int value);
void codec_free(struct codec *codec);
char *read_word(struct words *words);
const char *peek_word(struct words *words);
int pump(struct pipe *pipe);

#endif
