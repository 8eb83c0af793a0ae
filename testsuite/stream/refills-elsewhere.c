/* A parser in another file refills what its record points to.  The link finds that out, and only then are there copies. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/parser.c" } */
/* { dg-require unsanitized } */
#define _POSIX_C_SOURCE 200809L
#include "observe.h"
#include "parts/parser.h"
#include <spar.h>
#include <stdlib.h>
#include <string.h>

static FILE *input;

SPAR_STAGE static int measure(int slot, const char *text) {
    observe_meet(slot, 2);
    observe_sleep(300);
    return atoi(text) * 7 + strlen(text);
}

static void on_stack(void) {
    struct parser parser = *open_parser(input);
#pragma spar stream
    while (refill(&parser)) printf("%d %d\n", measure(0, parser.text), parser.length);
}

/* The weights are too large to copy for each item. */
static void on_heap(void) {
    struct parser *parser = open_parser(input);
#pragma spar stream
    while (refill(parser)) printf("%d %d\n", measure(1, parser->text), parser->weights[3]);
}

static void nested(void) {
    struct parser *parser = open_parser(input);
#pragma spar stream
    while (refill_inner(parser)) printf("%d\n", measure(2, parser->inner->text));
}

static void freed_elsewhere(void) {
    struct parser parser = *open_parser(input);
#pragma spar stream
    while (renew(&parser)) {
        printf("%d\n", measure(3, parser.text));
        discard(&parser);
    }
}

static void kept_elsewhere(void) {
    struct parser parser = *open_parser(input);
#pragma spar stream
    while (renew(&parser)) {
        printf("%d\n", measure(4, parser.text));
        keep(parser.text);
    }
    print_kept();
}

static void lent(void) {
    struct parser *parser = open_parser(input);
#pragma spar stream
    for (const char *text; (text = lend(parser));) printf("%d\n", measure(5, text));
}

static void in_place(void) {
    const char words[] = "1 22 333 4444 5 66 777 8888";
    const struct parser parser = {0};
#pragma spar stream
    for (const char *word = words; (word = next_word(&parser, word));)
        printf("%d %td\n", measure(6, word), word - words);
}

SPAR_STAGE static int add_up(const char *text, const char *end) {
    int sum = 0;
    observe_sleep(300);
    for (; text < end; text++) sum += *text;
    return sum;
}

/* An end moves with its buffer, also where another one starts. */
static void with_ends(void) {
    struct parser *parser = open_parser(input);
#pragma spar stream
    while (refill(parser)) printf("%d\n", add_up(parser->text, parser->end));
    rewind(input);
#pragma spar stream
    for (const char *text; (text = lend(parser));) printf("%d\n", add_up(text, parser->end));
    parser->length = 0;
#pragma spar stream
    while (refill_statics(parser))
        printf("%d %d\n", add_up(parser->text, parser->end), add_up(parser->other, parser->other + 32));
}

/* The next call finds the buffer as the items that were ahead have left it. */
static void up_to(int last) {
    static char *line;
    static size_t room;
#pragma spar stream
    for (ssize_t length; (length = getline(&line, &room, input)) > 0;) {
        line[length - 1] = 0;
        if (measure(7, line) > last) break;
        puts(line);
    }
}

int main(void) {
    input = tmpfile();
    for (int i = 0; i < 40; i++) fprintf(input, "%*d\n", 2 * i, i * i);
    on_stack();
    on_heap();
    nested();
    freed_elsewhere();
    kept_elsewhere();
    lent();
    in_place();
    with_ends();
    rewind(input);
    up_to(1000);
    up_to(5000);
}
