#ifndef COMMON_H
#define COMMON_H

#include "observe.h"
#include <spar.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEW(type, ...) ((type *)memcpy(malloc(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))

static inline unsigned long mix(unsigned long digest, unsigned long value) { return digest * 1000003 ^ value; }

static inline char *numbered(const char *word, int number) {
    char text[64];
    snprintf(text, sizeof text, "%s %d", word, number);
    return strdup(text);
}

#endif
