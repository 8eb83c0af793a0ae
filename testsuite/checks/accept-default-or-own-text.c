/* A pointer leads to a shared default or to the item's own memory, and the program tests which. */
/* { dg-do compile } */
#include "parts/stages.h"

static const char none[] = "none";
static char empty[1];

STAGE static char *shout(char *text) {
    if (text != none) text[0] = (char)toupper(text[0]);
    return text;
}

void constant(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *text = shout(i % 2 ? strdup("some") : (char *)none);
        puts(text);
        if (text != none) free(text);
    }
}

STAGE static size_t consume(char *text) {
    size_t length = strlen(text);
    if (text != empty) free(text);
    return length;
}

void freed_by_stage(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%zu\n", consume(i % 2 ? strdup("some") : empty));
}

void freed_by_sink(void) {
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        char *text = i % 2 ? strdup("some") : empty;
        printf("%d\n", measure(text));
        if (text != empty) free(text);
    }
}
