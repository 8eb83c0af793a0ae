/* Nothing shows of what items on other ranks have done behind the one that leaves the loop. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"
#include <assert.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ITEMS = 24, LAST = 7 };

static void write_file(const char *name, int value) {
    FILE *file = fopen(name, "w");
    fprintf(file, "%d", value);
    fclose(file);
}

/* Prints the value in each file, or a dash, and removes it. */
static void list_files(const char *format) {
    for (int i = 0; i < ITEMS; i++) {
        char name[64], value[16] = "-";
        snprintf(name, sizeof name, format, i, i / 4);
        FILE *file = fopen(name, "r");
        if (file && fscanf(file, "%15s", value) != 1) strcpy(value, "empty");
        if (file) fclose(file), unlink(name);
        printf("%s ", value);
    }
    puts("");
}

/* The item that leaves is slow, so that the others get ahead. */
static void linger(int i) {
    observe_remote();
    if (i == LAST) observe_sleep(100000);
}

SPAR_STAGE static int convert(int i, bool removes) {
    char name[64];
    snprintf(name, sizeof name, "out-%d", i);
    write_file(name, i * i);
    linger(i);
    snprintf(name, sizeof name, "in-%d", i);
    return removes ? unlink(name) + i : i;
}

static void files(bool removes) {
    for (int i = 0; i < ITEMS; i++) {
        char name[64];
        snprintf(name, sizeof name, i % 3 ? "in-%d" : "out-%d", i);
        write_file(name, -i);
        snprintf(name, sizeof name, "in-%d", i);
        write_file(name, i);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (convert(i, removes) == LAST) break;
    list_files("out-%d");
    list_files("in-%d");
}

SPAR_STAGE static int file_away(int i) {
    char name[64];
    snprintf(name, sizeof name, "group-%d", i / 4);
    mkdir(name, 0777);
    snprintf(name, sizeof name, "group-%d/%d", i / 4, i);
    write_file(name, i);
    linger(i);
    return i;
}

static void folders(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (file_away(i) == LAST) break;
    list_files("group-%2$d/%1$d");
    for (int i = 0; i < ITEMS / 4; i++) {
        char name[64];
        snprintf(name, sizeof name, "group-%d", i);
        printf("%d ", rmdir(name));
    }
    puts("");
}

/* Cheap items go in batches, in the middle of which one has to wait. */
SPAR_STAGE static int seldom_removes(int i) {
    observe_remote();
    char name[64];
    snprintf(name, sizeof name, "in-%d", i / 100);
    return i % 100 == 50 ? i + unlink(name) : i;
}

static void batches(void) {
    for (int i = 0; i < ITEMS; i++) {
        char name[64];
        snprintf(name, sizeof name, "in-%d", i);
        write_file(name, i);
    }
    long sum = 0;
#pragma spar stream
    for (int i = 0; i < 100 * ITEMS; i++)
        if ((sum += seldom_removes(i)) > 1000000) break;
    printf("%ld ", sum);
    list_files("in-%d");
}

SPAR_STAGE static int fill(long *own, int count, long all[count], int i) {
    *own = all[i] = i + 1;
    linger(i);
    return i;
}

static void memory(void) {
    long *first = calloc(ITEMS, sizeof *first), second[ITEMS] = {0};
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (fill(&first[i], ITEMS, second, i) == LAST) break;
    for (int i = 0; i < ITEMS; i++) printf("%ld,%ld ", first[i], second[i]);
    puts("");
    free(first);
}

SPAR_STAGE static int misbehave(int i, const int *nothing) {
    linger(i);
    assert(i != LAST + 1);
    if (i == LAST + 2) return *nothing;
    for (volatile int spins = i; spins == LAST + 3;) {}
    return i;
}

static void faults(void) {
    static const int *volatile nothing;
    const int *pointer = nothing;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (misbehave(i, pointer) == LAST) break;
    puts("survived");
}

SPAR_STAGE static void deposit(int count, long accounts[count], int which, int amount) {
    observe_remote();
    accounts[which] = accounts[which] * 3 % 1000 + amount;
}

/* Items that clash must see each other's writes, on whichever ranks. */
static void shared_accounts(void) {
    long accounts[5] = {0};
    int which[ITEMS];
    for (int i = 0; i < ITEMS; i++) which[i] = i * i % 5;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) deposit(5, accounts, which[i], i);
    for (int i = 0; i < 5; i++) printf("%ld ", accounts[i]);
    puts("");
}

int main(void) {
    files(false);
    files(true);
    folders();
    batches();
    memory();
    faults();
    shared_accounts();
}
