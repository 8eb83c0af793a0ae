/* Functions in a file of their own, for streams and loops that cannot see their bodies. */
#ifndef HELPERS_H
#define HELPERS_H

#include <stdio.h>

struct reader {
    char *line;
    int number;
};

struct record {
    int key;
    char *text;
    struct record *next;
};

struct pool {
    struct record *records, *head;
    int used;
};

struct job {
    const int *input;
    int *output;
};

struct slice {
    const char *text;
    int length;
};

/* These keep state. */
extern int line_number;
extern int (*hook)(int);
const char *label(int id);
const char *indirect_label(int id);
const char *ring_label(int id);
const char *thread_label(int id);
const char *replaced_label(int id);
struct slice label_slice(int id);
void label_into(int id, const char **text);
int next_random(void);
int draw(void);
int report(int id);
int write_log(int id);
int write_descriptor(int id);
int next_ticket(void);
int count_line(void);
int scaled_by_line(int x);
int set_mode(int id);
int add_to_bin(int id);
int counting_hook(int x);
int deep_count(int depth);

/* These refill memory that they are given. */
int refill(struct reader *reader);
char *current_line(struct reader *reader);
int read_fields(FILE *in, const char *format, ...);
void attach(struct reader *reader, char *buffer);
int spoil(const struct job *job);
int smear_row(int y);
int differs_from_last(struct reader *reader, char *line);

/* These are safe. */
extern int rows[64][8];
int weigh(int id);
char *new_label(int id);
struct record *new_record(struct reader *reader);
int fill_record(struct reader *reader, struct record **record);
struct record *take_record(struct pool *pool);
struct record *pop_record(struct pool *pool);
int rate(struct record *record);
int fill_row(int y);
int read_into(struct reader *reader, char *buffer);
int use_local_buffer(int id);
int use_thread_buffer(int id);
int use_table_made_once(int id);
int count_under_lock(int id);
int count_atomically(int id);
int note_failure(int id);
int complain(int id);
int check_or_exit(int id);
int run_jobs(const int *input, int id);
int apply_operation(int id);
int sum_of_tree(int depth);
int sorted_middle(int id);
FILE *open_or_standard(const char *name, int writes);
void print_totals(void);

#endif
