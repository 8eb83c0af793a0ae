/* { dg-options "-fspar-report" } */
#include "parts/stages.h"

struct job {
    long read, written;
    int level;
};

SERIAL_STAGE int number(int value);

void run(struct job *job, /* { dg-message "'job->read' belongs to the source" } */
         /* { dg-message "'job->written' belongs to the sink" .-1 } */
         int scale) { /* { dg-message "'scale' is state" } */
    int total = 0;    /* { dg-message "'total' belongs to the sink" } */
    char line[80];    /* { dg-message "'line' is the item's own" } */
/* { dg-message "stream of 4 parts" .+1 } */
#pragma spar stream private(line)
    while (fgets(line, sizeof line, stdin)) { /* { dg-message "part 1, the source: on the calling thread" } */
        job->read++;
        /* { dg-message "'measure' has no body here" .+1 } */
        int length = measure(line); /* { dg-message "part 2, measure . process: replicated" } */
        int value = process(length * scale);
        int numbered = number(value); /* { dg-message "part 3, number: serial, in order" } */
        total += numbered;            /* { dg-message "part 4, the sink: serial, in order; may end the loop" } */
        job->written++;
        if (total > 100) break;
    }
    printf("%d\n", total);
}
