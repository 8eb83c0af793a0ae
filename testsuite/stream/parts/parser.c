#define _POSIX_C_SOURCE 200809L
#include "parser.h"

#include <stdlib.h>
#include <string.h>

static const char *kept[100];
static int kept_count;

struct parser *open_parser(FILE *input) {
    struct parser *parser = calloc(1, sizeof *parser);
    rewind(input);
    parser->input = input;
    parser->weights = calloc(1 << 20, sizeof(int));
    parser->weights[3] = 7;
    parser->inner = calloc(1, sizeof *parser);
    return parser;
}

int refill(struct parser *parser) {
    parser->length = getline(&parser->text, &parser->room, parser->input);
    parser->end = parser->text + (parser->length > 0 ? parser->length : 0);
    return parser->length > 0;
}

int refill_statics(struct parser *parser) {
    static char first[32], second[32];
    parser->text = memset(first, ++parser->length, sizeof first);
    parser->other = memset(second, 2 * parser->length, sizeof second);
    parser->end = first + sizeof first;
    return parser->length < 40;
}

int refill_inner(struct parser *parser) {
    struct parser *inner = parser->inner;
    size_t length = 0;
    for (int c; (c = getc(parser->input)) > '\n';) {
        if (length + 2 > inner->room) inner->text = realloc(inner->text, inner->room = length + 8);
        inner->text[length++] = c;
    }
    if (length) inner->text[length] = 0;
    return length > 0;
}

int renew(struct parser *parser) {
    char line[100];
    parser->text = fgets(line, sizeof line, parser->input) ? strdup(line) : NULL;
    return parser->text != NULL;
}

const char *lend(struct parser *parser) { return refill(parser) ? parser->text : NULL; }

const char *next_word(const struct parser *parser, const char *word) {
    const char *space = strchr(word, ' ');
    return space ? space + 1 + parser->length : NULL;
}

void discard(const struct parser *parser) { free(parser->text); }

void keep(const char *text) { kept[kept_count++] = text; }

void print_kept(void) {
    for (int i = 0; i < kept_count; i++) fputs(kept[i], stdout);
}
