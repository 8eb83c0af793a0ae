/* A stream with the pragma alone is cut by its dependences. */
/* { dg-spar-compare threads mpi serial } */
#define _GNU_SOURCE
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned stir(unsigned x) {
    for (int k = 0; k < 20000; k++) x = x * 69069 + (x >> 13);
    return x;
}

static void inline_work(void) {
    unsigned long digest = 0;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        unsigned x = i;
        for (int k = 0; k < 20000; k++) x = x * 69069 + (x >> 11);
        digest = digest * 31 + x;
        if (i % 7 == 0) printf("%d: %lu\n", i, digest);
    }
    printf("%lu\n", digest);
}

struct node {
    struct node *next;
    unsigned value;
};

static void advance_at_bottom(void) {
    static struct node nodes[100];
    for (int i = 0; i < 100; i++) nodes[i] = (struct node){i < 99 ? &nodes[i + 1] : NULL, i * i};
    struct node *node = nodes;
#pragma spar stream
    while (node) {
        printf("%u\n", stir(node->value));
        node = node->next;
    }
}

static void line_filter(FILE *input) {
    char *line = NULL;
    size_t room = 0;
    int number = 0;
#pragma spar stream
    while (getline(&line, &room, input) > 0) {
        number++;
        if (*line == '3') continue;
        for (char *c = line; *c; c++) *c = isdigit(*c) ? 'a' + stir(*c) % 26 : *c;
        printf("%d %s", number, line);
        if (number == 77) break;
    }
    free(line);
    printf("%d, then %c\n", number, getc(input));
}

static void working_buffer(void) {
    char text[32];
    unsigned total = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        sprintf(text, "%u", stir(i));
        for (char *c = text; *c; c++) total += stir(*c);
    }
    printf("%u\n", total);
}

static void state_in_the_middle(void) {
    unsigned state = 1;
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        state = state * 5 + stir(i);
        printf("%u\n", stir(state));
    }
}

static void marked_statement(void) {
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        unsigned x = i;
#pragma spar stage
        {
            x = stir(x);
            x ^= stir(x);
        }
        printf("%u\n", x);
    }
}

static void opened_inner_loop(void) {
#pragma spar stream collapse(2)
    for (int row = 0; row < 12; row++) {
        printf("row %d:", row);
        for (int column = 0; column < row; column++) printf(" %u", stir(row * column) % 100);
        puts(".");
    }
}

int main(void) {
    FILE *input = tmpfile();
    for (int i = 0; i < 100; i++) fprintf(input, "%d\n", i * i);
    rewind(input);
    inline_work();
    advance_at_bottom();
    line_filter(input);
    working_buffer();
    state_in_the_middle();
    marked_statement();
    opened_inner_loop();
}
