/* Strings, and the sections that a program is put together from. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generator.h"

enum { SPACE = 1 << 20 };

struct buffer {
    size_t used;
    char bytes[SPACE];
};

static struct buffer strings, sections[SECTION_COUNT];

static void append(struct buffer *buffer, const char *format, va_list arguments) {
    buffer->used += vsnprintf(buffer->bytes + buffer->used, SPACE - buffer->used, format, arguments);
    if (buffer->used + 1 < SPACE) return;
    fputs("the program is too long\n", stderr);
    exit(1);
}

const char *text(const char *format, ...) {
    const char *result = strings.bytes + strings.used;
    va_list arguments;
    va_start(arguments, format);
    append(&strings, format, arguments);
    va_end(arguments);
    strings.used++;
    return result;
}

void add(enum section section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(&sections[section], format, arguments);
    va_end(arguments);
}

const char *section_text(enum section section) { return sections[section].used ? sections[section].bytes : ""; }

void forget_text(void) {
    strings.used = 0;
    for (int i = 0; i < SECTION_COUNT; i++) sections[i].used = 0;
}

const char *expand(const char *pattern, const char *name, const char *value) {
    int plain = strcspn(pattern, "@$");
    if (!pattern[plain]) return pattern;
    return text("%.*s%s%s", plain, pattern, pattern[plain] == '@' ? name : value,
                expand(pattern + plain + 1, name, value));
}
