/* Code in another file that cannot race needs no clause, and still runs in parallel. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/helpers.c" } */
#include <spar.h>
#include <stdlib.h>

#include "observe.h"
#include "parts/helpers.h"

static const int *table;

SPAR_STAGE int rate(struct record *record);

SPAR_STAGE static int work(int id) {
    observe_meet(0, 2);
    return weigh(id) + fill_row(id) + use_local_buffer(id) + use_thread_buffer(id) + use_table_made_once(id) +
           count_under_lock(id) + count_atomically(id) + note_failure(id) + complain(id) + check_or_exit(id) +
           run_jobs(table, id) + apply_operation(id) + sum_of_tree(id) + sorted_middle(id);
}

SPAR_STAGE static int parse(char *text) {
    int value = atoi(text);
    free(text);
    return value;
}

SPAR_STAGE_WITH("serial") static int add_random(int x) { return x + next_random() % 10; }

SPAR_STAGE static int take_ticket(int x) { return x + (next_ticket() >= 0); }

static void finish(struct record *record) {
    free(record->text);
    free(record);
}

static void read_fresh_records(void) {
    struct reader first = {0}, second = {0};
    struct record *record;
#pragma spar stream
    while ((record = new_record(&first))) {
        report(rate(record));
        finish(record);
    }
#pragma spar stream
    for (;;) {
        struct record *filled;
        if (!fill_record(&second, &filled)) break;
        report(rate(filled));
        finish(filled);
    }
}

SPAR_STAGE static int clear(char *text) {
    int value = atoi(text);
    *text = 0;
    return value;
}

/* The reader keeps a pointer to each buffer, but never goes back to it. */
static void lend_buffers(void) {
    struct reader reader = {0};
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        char *buffer = malloc(32);
        attach(&reader, buffer);
        refill(&reader);
        report(parse(buffer));
    }
    static char lines[10][32];
#pragma spar stream
    for (int i = 0; i < 10 && read_into(&reader, lines[i]); i++) report(clear(lines[i]));
}

static void walk_records(struct pool *pool) {
#pragma spar stream
    for (struct record *record; (record = take_record(pool));) report(rate(record));
#pragma spar stream
    for (int i = 0; i < 40; i++) report(rate(&pool->records[39 - i]));
#pragma spar stream
    for (struct record *record; (record = pop_record(pool));) report(rate(record));
}

static void copy_lines(const char *from, const char *to) {
    FILE *in = open_or_standard(from, 0), *out = open_or_standard(to, 1);
#pragma spar stream
    for (int c; (c = getc(in)) != EOF;) fprintf(out, "%d\n", parse(new_label(c)));
    fclose(in);
}

int main(void) {
    int numbers[40] = {5};
    table = numbers;
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%s\n", label(work(i)));
#pragma spar stream
    for (int i = 0; i < 40; i++) report(add_random(parse(new_label(draw() % 100))));
#pragma spar stream shared(next_ticket)
    for (int i = 0; i < 40; i++) report(take_ticket(i));
    read_fresh_records();
    lend_buffers();
    struct record records[40];
    for (int i = 0; i < 40; i++) records[i] = (struct record){i, NULL, i < 39 ? &records[i + 1] : NULL};
    walk_records(&(struct pool){records, records, 0});
    copy_lines("/dev/null", "-");
#pragma spar gpu
    for (int i = 0; i < 40; i++)
        numbers[i] = fill_row(i) + rate(&records[i]) + use_local_buffer(i) + count_under_lock(i);
    report(numbers[39]);
    print_totals();
}
