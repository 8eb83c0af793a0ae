/* No fix is offered that would be refused, or that would compile and change the result. */
#include "parts/stages.h"

void appended_text(void) {
    char text[200] = "";
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        strcat(text, "x");
        printf("%d", measure(text)); /* { dg-error "'text' is refilled" } { dg-spar-fixes } */
    }
}

int place_of(const int *places, int i);

STAGE static void scatter(int *out, const int *places, int i) {
    out[place_of(places, i)] = i; /* { dg-error "'out' is changed" } { dg-spar-fixes shared(out) serial } */
}

void output_for_caller(int *out, const int *places) {
#pragma spar stream
    for (int i = 0; i < 99; i++) scatter(out, places, i);
}

void read_after_loop(void) {
    char last[80];
#pragma spar stream
    while (fgets(last, sizeof last, stdin)) capitalise(last); /* { dg-error "'last' is refilled" } { dg-spar-fixes } */
    puts(last);
}

STAGE static int add_and_test(long *total, int i) {
    *total += i; /* { dg-error "'total' is changed" } { dg-spar-fixes serial } */
    return i > 50;
}

long total_with_jump(void) {
    long total = 0;
#pragma spar stream
    for (int i = 0; i < 99; i++)
        if (add_and_test(&total, i)) break;
    return total;
}

STAGE static int number(int *issued) {
    return ++*issued; /* { dg-error "'issued' is changed" } { dg-spar-fixes serial } */
}

void running_total(void) {
    int issued = 0;
#pragma spar stream
    for (int i = 0; i < 99; i++) printf("%d", number(&issued));
}

/* A serial stage would still refill it under the sink. */
STAGE static const char *format(int i) {
    static char result[20];
    sprintf(result, "%d", i); /* { dg-error "'result' is changed" } { dg-spar-fixes } */
    return result;
}

void static_result(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) puts(format(i));
}

STAGE static long noise(void) { return random(); /* { dg-error "'random' keeps state" } { dg-spar-fixes serial } */ }

void library_state(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) printf("%ld", noise());
}
