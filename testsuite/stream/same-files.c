/* Two parts may use handles that turn out to be one file.  That run goes in order, and any other overlaps.  So does
   one that only prints. */
/* { dg-spar-compare threads } */
/* { dg-output {spar: [^\n]*'job->log' and 'job->results' are the same file.*spar: [^\n]*'first' and 'second'} } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <unistd.h>

struct job {
    FILE *log, *results;
};

SPAR_STAGE static int square(int x, int overlap) {
    observe_meet(0, overlap);
    observe_sleep(500);
    return x * x;
}

static void to_parameter(FILE *out, int overlap) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        printf("item %d\n", i);
        fprintf(out, "%d\n", square(i, overlap));
    }
}

static void to_members(const struct job *job, int count) {
#pragma spar stream
    for (int i = 0; i < count; i++) {
        fprintf(job->log, "item %d at %d\n", i, fseek(job->log, 0, SEEK_CUR) * 0);
        int result = square(i, 1);
        fprintf(job->results, "%d\n", result);
    }
}

static void to_descriptors(int first, int second) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        dprintf(first, "item %d\n", i);
        dprintf(second, "%d\n", square(i, 1));
    }
}

int main(void) {
    FILE *elsewhere = fopen("/dev/null", "w");
    to_parameter(elsewhere, 2);
    fclose(elsewhere);
    to_parameter(stdout, 2);
    to_members(NULL, 0);
    to_members(&(struct job){stdout, stdout}, 20);
    fflush(stdout);
    to_descriptors(STDOUT_FILENO, STDOUT_FILENO);
}
