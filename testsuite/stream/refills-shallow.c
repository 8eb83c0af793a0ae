/* A copy that may keep a pointer of its original leads to the buffer that the source refills, so that is copied too. */
/* { dg-spar-compare threads } */
/* { dg-require unsanitized } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *input;

struct pair {
    char *key, *value;
};

SPAR_STAGE static int weigh(const struct pair *pair) {
    observe_sleep(300);
    return *pair->key * 256 + *pair->value;
}

void one_member(void) {
    char a[9];
    struct pair original = {a, a};
#pragma spar stream
    while (fgets(a, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        printf("%d\n", weigh(copy));
    }
}

void one_path(void) {
    char b[9];
    struct pair original = {b, b};
#pragma spar stream
    while (fgets(b, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        if (*b % 2) copy->value = strdup(original.value);
        printf("%d\n", weigh(copy));
    }
}

void another_struct(void) {
    char c[9];
    struct pair original = {c, c};
#pragma spar stream
    while (fgets(c, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        struct pair *first = copy;
        copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        copy->value = strdup(original.value);
        copy = first;
        printf("%d\n", weigh(copy));
    }
}

void read_before_replaced(void) {
    char d[9];
    struct pair original = {d, d};
#pragma spar stream
    while (fgets(d, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        char *kept = copy->value;
        copy->value = strdup(original.value);
        copy->key = kept;
        printf("%d\n", weigh(copy));
    }
}

void bytes(void) {
    char e[9];
    struct pair original = {e, e};
#pragma spar stream
    while (fgets(e, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        memcpy(copy, &original, sizeof *copy);
        printf("%d\n", weigh(copy));
    }
}

void bytes_of_one_pointer(void) {
    char f[9];
    struct pair original = {f, f};
#pragma spar stream
    while (fgets(f, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        memcpy(&copy->value, &original.value, sizeof copy->value);
        printf("%d\n", weigh(copy));
    }
}

static char *hidden(char *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

void through_asm(void) {
    char g[9];
    struct pair original = {g, g};
#pragma spar stream
    while (fgets(g, 9, input)) {
        struct pair *copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        copy->value = hidden(g);
        printf("%d\n", weigh(copy));
    }
}

int main(void) {
    void (*const shapes[])(void) = {one_member,           one_path,   another_struct, read_before_replaced, bytes,
                                    bytes_of_one_pointer, through_asm};
    input = tmpfile();
    for (int i = 0; i < 26; i++) fprintf(input, "%c\n", 'a' + i);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        rewind(input);
        shapes[i]();
    }
}
