/* Buffers that items share need no fix.  The one for bit-fields compiles, and all give the sequential output. */
/* { dg-options "-O2" } */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STAGE __attribute__((spar_stage))

enum { heap_count = 32, alias_count = 32 };

STAGE static int digits(const char *text) { return strlen(text) + atoi(text); }

static void array(void) {
    char line[32];
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        sprintf(line, "%d", i * i);
        printf("%d\n", digits(line));
    }
}

static void variable_length(int size) {
    char row[size];
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        sprintf(row, "%d", i * 7);
        printf("%d\n", digits(row));
    }
}

static void on_heap(void) {
    char *heap = malloc(heap_count);
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        sprintf(heap, "%d", i * 3);
        printf("%d\n", digits(heap));
    }
    free(heap);
}

static void through_earlier_pointer(void) {
    char storage[alias_count], *alias = storage;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        sprintf(alias, "%d", i * 5);
        printf("%d\n", digits(alias));
    }
}

static void written_at_both_ends(void) {
    char text[32];
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        sprintf(text, "%d", i);
        int first = text[0], result = digits(first % 2 ? "1" : "22");
        sprintf(text, "<%d>", result);
        puts(text);
    }
}

STAGE static void square(int i, int *result) { *result = i * i; }

static void result_parameter(void) {
    int squared;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        square(i, &squared);
        printf("%d\n", squared);
    }
}

static struct {
    unsigned read : 10, written : 10;
    unsigned odd : 12;
} count;

static void bit_fields(void) {
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        /* { dg-error "bit-field 'count.read' while the sink uses 'count.odd'" .+1 } { dg-spar-fixes hint } */
        count.read++;
        count.odd += digits("3") % 2;
        count.written++;
    }
    printf("%d %d %d\n", count.read, count.written, count.odd);
}

int main(void) {
    array();
    variable_length(32);
    on_heap();
    through_earlier_pointer();
    written_at_both_ends();
    result_parameter();
    bit_fields();
}
