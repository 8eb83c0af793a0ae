/* What a jump could not undo waits for its item's turn, if the program goes on to look.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/growing-reader.c" } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

struct reader *open_reader(void);
int next_value(struct reader *reader);
long sum_so_far(const struct reader *reader);
void close_reader(struct reader *reader);
int next_global_value(void);
SPAR_STAGE int spell(char *text, int n);

SPAR_STAGE static int is_last(int value, int overlap) {
    observe_meet(overlap, overlap);
    observe_sleep(value == 20 ? 5000 : 0);
    return value == 20;
}

SPAR_STAGE static int consume(int *job) {
    int value = *job;
    free(job);
    observe_sleep(value == 20 ? 5000 : 0);
    return value == 20;
}

int main(void) {
    struct reader *reader = open_reader();
#pragma spar stream
    for (int value; (value = next_value(reader));)
        if (is_last(value, 1)) break;
    printf("%d %ld\n", next_value(reader), sum_so_far(reader));
    close_reader(reader);

    struct reader *unused = open_reader();
#pragma spar stream
    for (int value; (value = next_value(unused));)
        if (is_last(value, 2)) break;
    close_reader(unused);

#pragma spar stream
    for (int value; (value = next_global_value());)
        if (is_last(value, 1)) break;
    printf("%d\n", next_global_value());

    char *texts[50];
    int *jobs[50], done = 0;
    for (int i = 0; i < 50; i++) texts[i] = calloc(100, 1), *(jobs[i] = malloc(sizeof(int))) = i;
#pragma spar stream
    for (int i = 0; i < 50; i++)
        if (spell(texts[i], i)) break;
    for (int i = 0; i < 50; i++) puts(texts[i]), free(texts[i]);

#pragma spar stream
    for (done = 0; done < 50; done++)
        if (consume(jobs[done])) break;
    for (int i = done + 1; i < 50; i++) printf("%d\n", *jobs[i]), free(jobs[i]);
}
