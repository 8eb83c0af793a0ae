/* The caller reads, by another name, memory that a stage writes in a way that cannot be put back. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <string.h>

enum { JOBS = 20, ROOM = 16 };

struct job {
    char *out;
};

SPAR_STAGE static void label(const struct job *job, int i) { sprintf(job->out, "job %d", i); }

static void label_some(const struct job *jobs) {
#pragma spar stream
    for (int i = 0; i < JOBS; i++) {
        label(&jobs[i], i);
        observe_sleep(2000);
        if (i == 2) break;
    }
}

int main(void) {
    static char labels[JOBS][ROOM];
    struct job jobs[JOBS];
    for (int i = 0; i < JOBS; i++) jobs[i].out = labels[i];
    label_some(jobs);
    for (int i = 0; i < JOBS; i++) printf("%s\n", labels[i]);
}
