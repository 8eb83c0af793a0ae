#include "helpers.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int line_number;
int (*hook)(int) = counting_hook;
int rows[64][8];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *label(int id) {
    static char text[32];
    snprintf(text, sizeof text, "%d", id); /* label's write */
    return text;
}

const char *indirect_label(int id) { return strchr(label(id), '1'); }

const char *ring_label(int id) {
    static char ring[4][32];
    static unsigned turn;
    char *text = ring[turn++ % 4];
    sprintf(text, "%d", id);
    return text;
}

const char *thread_label(int id) {
    static _Thread_local char own_text[32];
    sprintf(own_text, "%d", id);
    return own_text;
}

const char *replaced_label(int id) {
    static char *last;
    free(last);
    last = new_label(id);
    return last;
}

struct slice label_slice(int id) {
    return (struct slice){label(id), 1};
}

void label_into(int id, const char **text) { *text = label(id); }

int next_random(void) {
    static unsigned seed = 1;
    seed = seed * 1664525 + 1013904223;
    return seed >> 8;
}

int draw(void) { return rand(); }

int report(int id) { return dprintf(1, "%d\n", id); }

int write_log(int id) {
    static FILE *journal;
    return journal ? fseek(journal, id, SEEK_CUR) : 0;
}

static int put_byte(int descriptor, char byte) { return write(descriptor, &byte, 1); }

int write_descriptor(int id) { return put_byte(1, id); }

int next_ticket(void) {
    static int tickets;
    pthread_mutex_lock(&lock);
    int ticket = tickets++;
    pthread_mutex_unlock(&lock);
    return ticket;
}

int count_line(void) { return ++line_number < 10; }

int scaled_by_line(int x) { return x * line_number; }

int set_mode(int id) {
    static volatile int mode;
    if (id % 2)
        mode = 1;
    else
        mode = 2;
    return id + mode;
}

int add_to_bin(int id) {
    static int bins[4];
    return bins[id % 4]++;
}

int counting_hook(int x) {
    static int hook_calls;
    return x + hook_calls++;
}

static int deeper_count(int depth) {
    static int visits;
    return depth ? deep_count(depth - 1) : visits++;
}

int deep_count(int depth) { return depth ? deeper_count(depth - 1) : 0; }

int refill(struct reader *reader) { return reader->number < 40 && snprintf(reader->line, 32, "%d", reader->number++); }

char *current_line(struct reader *reader) { return refill(reader) ? reader->line : NULL; }

int read_fields(FILE *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = vfscanf(in, format, arguments);
    va_end(arguments);
    return count;
}

void attach(struct reader *reader, char *buffer) { reader->line = buffer; }

int spoil(const struct job *job) { return job->output[0] += job->input[0]; }

int smear_row(int y) { return rows[y][0] = rows[y - 1][0] + 1; }

int differs_from_last(struct reader *reader, char *line) {
    int differs = !reader->line || *reader->line != *line;
    reader->line = line;
    return differs;
}

int read_into(struct reader *reader, char *buffer) {
    attach(reader, buffer);
    return refill(reader);
}

int weigh(int id) {
    static const int weights[] = {3, 1, 4, 1, 5};
    static const char *const names[] = {"a", "bb", "ccc"};
    return weights[id % 5] + strlen(names[id % 3]);
}

char *new_label(int id) {
    char *text = malloc(32);
    sprintf(text, "%d", id);
    return text;
}

struct record *new_record(struct reader *reader) {
    if (reader->number == 40) return NULL;
    struct record *record = calloc(1, sizeof *record);
    record->key = reader->number++;
    record->text = new_label(record->key);
    return record;
}

int fill_record(struct reader *reader, struct record **record) {
    *record = new_record(reader);
    return *record != NULL;
}

struct record *take_record(struct pool *pool) {
    return pool->used < 40 ? &pool->records[pool->used++] : NULL;
}

struct record *pop_record(struct pool *pool) {
    struct record *record = pool->head;
    if (record) pool->head = record->next;
    return record;
}

int rate(struct record *record) {
    if (record->text) record->text[0] = 'x';
    return record->key *= 3;
}

int fill_row(int y) {
    for (int x = 0; x < 8; x++) rows[y][x] += x * y;
    return rows[y][7];
}

static void format_into(char *buffer, int id) { sprintf(buffer, "%d", id * id); }

int use_local_buffer(int id) {
    char buffer[32];
    format_into(buffer, id);
    return atoi(buffer);
}

int use_thread_buffer(int id) { return atoi(thread_label(id)); }

static int squares[8];

static void make_squares(void) {
    for (int i = 0; i < 8; i++) squares[i] = i * i;
}

int use_table_made_once(int id) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_squares);
    return squares[id % 8];
}

static long locked_total;
static atomic_int atomic_total;
static int has_failed;

int count_under_lock(int id) {
    pthread_mutex_lock(&lock);
    locked_total += id;
    pthread_mutex_unlock(&lock);
    return id;
}

int count_atomically(int id) {
    atomic_total += id;
    return id;
}

int note_failure(int id) {
    if (id % 7 == 0) has_failed = 1;
    return id;
}

void print_totals(void) { printf("%ld %d %d\n", locked_total, atomic_total, has_failed); }

int complain(int id) {
    if (id < 0) fprintf(stderr, "negative\n");
    return id;
}

int check_or_exit(int id) {
    if (id < 0) {
        fflush(stdout);
        has_failed = id;
        exit(1);
    }
    return id;
}

int run_jobs(const int *input, int id) {
    int outputs[4] = {0}, sum = 0;
    struct job jobs[4];
    for (int i = 0; i < 4; i++) {
        jobs[i].input = input;
        jobs[i].output = &outputs[i];
    }
    for (int i = 0; i < 4; i++) sum += spoil(&jobs[i]);
    return sum + id;
}

static int twice(int x) { return 2 * x; }

static int negated(int x) { return -x; }

/* counting_hook has the same type, but is not in the table. */
int apply_operation(int id) {
    static int (*const operations[])(int) = {twice, negated};
    return operations[id % 2](id);
}

struct tree {
    struct tree *left, *right;
};

static struct tree *grow(int depth) {
    struct tree *node = calloc(1, sizeof *node);
    if (depth) {
        node->left = grow(depth - 1);
        node->right = grow(depth - 1);
    }
    return node;
}

static int fell(struct tree *node) {
    int count = node ? 1 + fell(node->left) + fell(node->right) : 0;
    free(node);
    return count;
}

int sum_of_tree(int depth) { return fell(grow(depth % 5)); }

static int compare(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

int sorted_middle(int id) {
    int values[] = {id, 7, id / 2};
    qsort(values, 3, sizeof *values, compare);
    return values[1];
}

FILE *open_or_standard(const char *name, int writes) {
    if (!strcmp(name, "-")) return writes ? stdout : stdin;
    return fopen(name, writes ? "w" : "r");
}
