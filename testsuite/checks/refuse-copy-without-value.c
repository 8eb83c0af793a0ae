/* A copy that the loop reads and never sets would stand in for a value from before the loop. */
#include "parts/stages.h"

struct engine *new_engine(void);
STAGE int run_engine(struct engine *engine, int n);
void engine_init(struct engine **), engine_fini(struct engine **);

void null_handle(void) {
    struct engine *engine = new_engine();
    /* { dg-error "copies that 'scratch' makes of 'engine' lack its value" .+1 } */
#pragma spar stream scratch(engine)
    /* { dg-spar-rewrite scratch(engine) {scratch(engine: engine_init, engine_fini)} } */
    for (int i = 0; i < 9; i++) printf("%d", run_engine(engine, i));
}

void wild_pointer(char *line) {
    /* { dg-error "'private' makes of 'line'" .+1 } { dg-message {write 'private\(line\[COUNT\]\)'} .+1 } */
#pragma spar stream private(line)
    /* { dg-spar-rewrite private(line) {private(line[80])} } */
    while (fgets(line, 80, stdin)) printf("%d", measure(line));
}

struct work {
    int factor, cells[8];
};

STAGE static int scale(struct work *work, int n) {
    work->cells[n % 8] = n * work->factor; /* { dg-message "it is read here" } */
    return work->cells[n % 8];
}

void zeroed_member(void) {
    struct work work = {.factor = 3};
#pragma spar stream scratch(work) /* { dg-error "'scratch' makes of 'work'" } */
    for (int i = 0; i < 9; i++) printf("%d", scale(&work, i));
}

void zero_anyway(void) {
    struct work work = {0};
#pragma spar stream scratch(work)
    for (int i = 0; i < 9; i++) printf("%d", scale(&work, i));
}
