/* A copy that may keep a pointer of its original leads to the buffer that the source refills. */
/* { dg-options "-O2" } */
#include "parts/stages.h"

struct pair {
    char *key, *value;
};

STAGE static int weigh(const struct pair *pair) { return *pair->key + *pair->value; }

void one_member(void) {
    char a[9];
    struct pair original = {a, a};
#pragma spar stream
    while (fgets(a, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        printf("%d\n", weigh(copy)); /* { dg-error "'a' is refilled" } */
    }
}

void one_path(int is_deep) {
    char b[9];
    struct pair original = {b, b};
#pragma spar stream
    while (fgets(b, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        if (is_deep) copy->value = strdup(original.value);
        printf("%d\n", weigh(copy)); /* { dg-error "'b' is refilled" } */
    }
}

void another_struct(void) {
    char c[9];
    struct pair original = {c, c};
#pragma spar stream
    while (fgets(c, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        struct pair *first = copy;
        copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        copy->value = strdup(original.value);
        copy = first;
        printf("%d\n", weigh(copy)); /* { dg-error "'c' is refilled" } */
    }
}

void read_before_replaced(void) {
    char d[9];
    struct pair original = {d, d};
#pragma spar stream
    while (fgets(d, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        *copy = original;
        copy->key = strdup(original.key);
        char *kept = copy->value;
        copy->value = strdup(original.value);
        copy->key = kept;
        printf("%d\n", weigh(copy)); /* { dg-error "'d' is refilled" } */
    }
}

void bytes(void) {
    char e[9];
    struct pair original = {e, e};
#pragma spar stream
    while (fgets(e, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        memcpy(copy, &original, sizeof *copy);
        printf("%d\n", weigh(copy)); /* { dg-error "'e' is refilled" } */
    }
}

void bytes_of_one_pointer(void) {
    char f[9];
    struct pair original = {f, f};
#pragma spar stream
    while (fgets(f, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        memcpy(&copy->value, &original.value, sizeof copy->value);
        printf("%d\n", weigh(copy)); /* { dg-error "'f' is refilled" } */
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
    while (fgets(g, 9, stdin)) {
        struct pair *copy = malloc(sizeof *copy);
        copy->key = strdup(original.key);
        copy->value = hidden(g);
        printf("%d\n", weigh(copy)); /* { dg-error "'g' is refilled" } */
    }
}
