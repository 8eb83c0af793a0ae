/* No fix is offered that would be refused, or that would compile and change the result. */
#include "parts/stages.h"

void window_of_samples(void) {
    int recent[8];
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        recent[i % 8] = i;
        printf("%d", add_up(recent, 8)); /* { dg-error "'recent' is refilled" } { dg-spar-fixes } */
    }
}

void appended_text(void) {
    char text[200] = "";
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        strcat(text, "x");
        printf("%d", measure(text)); /* { dg-error "'text' is refilled" } { dg-spar-fixes } */
    }
}

void appended_at_offset(void) {
    char text[200];
    int length = 0;
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        length += sprintf(text + length, "%d", i);
        printf("%d", measure(text)); /* { dg-error "'text' is refilled" } { dg-spar-fixes } */
    }
}

static void rename_sometimes(char *name, int i) {
    if (i % 10 == 0) sprintf(name, "%d", i);
}

void filled_now_and_then(void) {
    char name[9];
    int pair[2];
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        rename_sometimes(name, i);
        pair[0] = i;
        if (i % 10 == 0) pair[1] = i;
        int length = measure(name);             /* { dg-error "'name' is refilled" } { dg-spar-fixes } */
        printf("%d", length + add_up(pair, 2)); /* { dg-error "'pair' is refilled" } { dg-spar-fixes } */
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
    while (fgets(last, sizeof last, stdin))
        printf("%d", measure(last)); /* { dg-error "'last' is refilled" } { dg-spar-fixes } */
    puts(last);
}

struct job {
    int level, number;
};

STAGE int run_job(const struct job *job);

void member_set_once(void) {
    struct job job = {.level = 9};
#pragma spar stream
    for (int i = 0; i < 99; i++) {
        job.number = i;
        printf("%d", run_job(&job)); /* { dg-error "'job.number' is refilled" } { dg-spar-fixes } */
    }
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

void library_result(DIR *folder) {
    struct dirent *entry;
#pragma spar stream
    while ((entry = readdir(folder)))
        /* { dg-error "'entry' points into memory that 'readdir' reuses" .+1 } { dg-spar-fixes } */
        printf("%d", measure(entry->d_name));
}

STAGE static long noise(void) { return random(); /* { dg-error "'random' keeps state" } { dg-spar-fixes serial } */ }

void library_state(void) {
#pragma spar stream
    for (int i = 0; i < 99; i++) printf("%ld", noise());
}
