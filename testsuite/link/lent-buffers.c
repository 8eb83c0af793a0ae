/* What a function in another file returns for the source is copied, if the next call refills it. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/helpers.c" } */
/* { dg-require unsanitized } */
#include "observe.h"
#include "parts/helpers.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

SPAR_STAGE static int parse(int slot, const char *text) {
    if (slot >= 0) observe_meet(slot, 2);
    observe_sleep(300);
    return atoi(text);
}

int main(void) {
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%d\n", parse(0, label(i)));
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%d\n", parse(1, ring_label(i)));
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%d\n", parse(-1, thread_label(i)));
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%d\n", parse(2, replaced_label(i)));
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        struct slice slice = label_slice(i);
        printf("%d\n", parse(3, slice.text));
    }
#pragma spar stream
    for (int i = 0; i < 40; i++) {
        const char *text;
        label_into(i, &text);
        printf("%d\n", parse(4, text));
    }
    struct reader reader = {malloc(32), 0};
#pragma spar stream
    for (char *line; (line = current_line(&reader));) printf("%d\n", parse(5, line));
}
