/* Loops and streams whose iterations use the same addresses, and are right all the same. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STAGE __attribute__((spar_stage))
enum { N = 200 };

int *unseen_allocate(int count);
void unseen_release(int *block), unseen_lock(void), unseen_unlock(void);

static int places[N], results[N];

static int __attribute__((noinline)) fill_and_sum(int *work, int count, int first) {
    int sum = 0;
    for (int k = 0; k < count; k++) work[k] = first + k;
    for (int k = 0; k < count; k++) sum += work[k];
    return sum;
}

static void print_sum(const char *title, const int *values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) sum = sum * 3 % 1000003 + values[i];
    printf("%s %ld\n", title, sum);
}

STAGE static void spell(char *to, const char *word) { strcpy(to, word); }

static void equal_values(char *seen, const char *word) {
    static struct { unsigned on : 1, rest : 7; } flags[8];
    static struct pair { long low, high; } pairs[8];
    static char words[8][8];
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        seen[places[i]] = 1;
        flags[places[i]].on = 1;
        pairs[places[i]] = (struct pair){places[i], 2};
    }
#pragma spar stream shared(words)
    for (int i = 0; i < N; i++) spell(words[places[i]], word);
    printf("equal %d %d %ld %s\n", seen[3], flags[3].on, pairs[3].low, words[3]);
}

static void copies(int count, int *work, int *bins) {
    long sum = 0;
    atomic_int hits[8] = {0};
#pragma spar gpu private(work[count]) reduce(+ : sum, bins[8])
    for (int i = 0; i < N; i++) {
        int local[4], sized[count];
        sum += results[i] = fill_and_sum(work, count, i) + fill_and_sum(local, 4, i) + fill_and_sum(sized, count, i);
        bins[places[i]] += i;
        hits[places[i]]++;
    }
    printf("copies %ld %d %d\n", sum, bins[2], hits[2]);
}

static void reused_memory(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int *small = malloc(40), *large = calloc(5000, sizeof *large), *lent = unseen_allocate(10);
        small = realloc(small, 400);
        results[i] = fill_and_sum(small, 100, i) + fill_and_sum(large, 5000, i) + fill_and_sum(lent, 10, i);
        free(small);
        free(large);
        unseen_release(lent);
    }
    print_sum("reused", results, N);
}

struct workspace {
    int *cells;
};
static void open_workspace(struct workspace *space) { space->cells = malloc(8 * sizeof(int)); }
static void close_workspace(struct workspace *space) { free(space->cells); }

STAGE static int use_workspace(struct workspace *space, int *buffer, int x) {
    static _Thread_local int last[2];
    errno = x;
    for (int k = 0; k < 8; k++) space->cells[k] = buffer[k] = x + k;
    return space->cells[x % 8] + buffer[3] + fill_and_sum(last, 2, x);
}

static void workers_and_items(int count, int *buffer) {
    struct workspace space;
    open_workspace(&space);
    static int history[4];
#pragma spar stream scratch(space : open_workspace, close_workspace) private(buffer[count])
    for (int i = 0; i < N; i++) {
        int sized[count];
        fill_and_sum(sized, count, i);
        int value = use_workspace(&space, buffer, sized[1]);
        history[i % 4] += value + sized[2];
    }
    close_workspace(&space);
    print_sum("workers", history, 4);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_flag busy = ATOMIC_FLAG_INIT;
static long by_mutex, by_flag, by_library;
static int *squares;

STAGE static int under_locks(int x) {
    pthread_mutex_lock(&mutex);
    by_mutex += x;
    int *table = squares;
    pthread_mutex_unlock(&mutex);
    if (!table) {
        fill_and_sum(table = malloc(8 * sizeof(int)), 8, 1);
        pthread_mutex_lock(&mutex);
        squares = table;
        pthread_mutex_unlock(&mutex);
    }
    while (atomic_flag_test_and_set(&busy)) {}
    by_flag += table[x % 8];
    atomic_flag_clear(&busy);
    return x;
}

STAGE static void under_unseen_lock(int x) {
    unseen_lock();
    by_library += x;
    unseen_unlock();
}

STAGE static int read_slot(const int *slot) { return *slot; }

static void vouched(void) {
#pragma spar stream shared(under_locks)
    for (int i = 0; i < N; i++) results[i] = under_locks(i);
#pragma spar stream shared(under_unseen_lock)
    for (int i = 0; i < N; i++) under_unseen_lock(i);
    int ring[4];
#pragma spar stream shared(ring) window(4)
    for (int i = 0; i < N; i++) {
        ring[i % 4] = i;
        results[i] += read_slot(&ring[i % 4]);
    }
    printf("locks %ld %ld %ld\n", by_mutex, by_flag, by_library);
    print_sum("ring", results, N);
}

int main(void) {
    char seen[8] = {0};
    int work[16], bins[8] = {0};
    for (int i = 0; i < N; i++) places[i] = i * i % 7 + i % 2;
    equal_values(seen, "word");
    copies(16, work, bins);
    reused_memory();
    workers_and_items(16, work);
    vouched();
}
