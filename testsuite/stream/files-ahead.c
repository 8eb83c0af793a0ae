/* Nothing that an item does to files shows, if an earlier one leaves the loop. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/file-work.c" } */
#define _GNU_SOURCE
#include "observe.h"
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 16, LAST = 5, LARGE_BYTES = 3 << 19 };

__attribute__((spar_stage)) void convert_or_exit(int number, int last);

static void write_text(const char *path, const char *mode, const char *text) {
    FILE *out = fopen(path, mode);
    fputs(text, out);
    fclose(out);
}

static void print_and_remove(const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char inner[512];
        snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.') print_and_remove(inner);
        free(entries[i]);
    }
    struct stat status;
    char start[64] = "";
    int file = open(path, O_RDONLY);
    if (count >= 0)
        free(entries);
    else if (read(file, start, sizeof start - 1) >= 0 && fstat(file, &status) == 0)
        printf("%o %ld '%s' ", status.st_mode & 0700, (long)status.st_size, start);
    close(file);
    printf("%s\n", path);
    remove(path);
}

static void print_work(void) { print_and_remove("work"); }

static void prepare(void) {
    mkdir("work", 0700);
    for (int i = 0; i < ITEMS; i++) {
        char path[32];
        sprintf(path, "work/old-%d", i);
        write_text(path, "w", path);
        if (i == LAST + 1 && truncate(path, LARGE_BYTES) != 0) exit(2);
    }
}

enum action { CREATE, OVERWRITE, APPEND, PATCH, NEST, REPLACE, REMOVE, RENAME, PROTECT, COMMAND, FORK, ACTIONS };

static void act(enum action action, int number) {
    char old[32], fresh[32], text[96];
    sprintf(old, "work/old-%d", number);
    sprintf(fresh, "work/new-%d", number);
    int file;
    switch (action) {
    case CREATE:
        write_text(fresh, "w", "new");
        if (number == LAST + 1 || number == LAST + 2) return;
        sprintf(text, "%s-XXXXXX", fresh);
        close(mkstemp(text));
        unlink(text);
        return;
    case OVERWRITE:
    case APPEND:
    case PATCH: write_text(old, action == OVERWRITE ? "w" : action == APPEND ? "a" : "r+", "changed"); return;
    case NEST:
        sprintf(text, "work/group-%d", number / 4);
        mkdir(text, 0700);
        file = open(text, O_RDONLY | O_DIRECTORY);
        close(openat(file, fresh + strlen("work/"), O_WRONLY | O_CREAT, 0600));
        close(file);
        return;
    case REPLACE:
        write_text(fresh, "w", "replaced");
        rename(fresh, old);
        return;
    case REMOVE: remove(old); return;
    case RENAME: rename(old, fresh); return;
    case PROTECT: chmod(old, 0400); return;
    case COMMAND:
        sprintf(text, "echo >%s", fresh);
        pclose(popen(text, "r"));
        return;
    default:
        if (fork() == 0) _exit(creat(fresh, 0600) < 0);
        wait(NULL);
    }
}

__attribute__((spar_stage)) static int act_and_fail(enum action action, int number) {
    usleep(number == LAST ? 10000 : 0);
    act(action, number);
    return number == LAST;
}

static void act_in_stage(enum action action) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (act_and_fail(action, i)) break;
}

__attribute__((spar_stage)) static int fails(int number) {
    usleep(number == LAST ? 10000 : 0);
    return number == LAST;
}

/* Each item opens a file in the source, which the sink closes. */
static void print_in_source(void) {
    int log = open("work/log", O_WRONLY | O_CREAT, 0600), lowest = dup(log);
    close(lowest);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        char path[32];
        printf("item %d", i);
        putchar_unlocked('.');
        puts("");
        fflush(stdout);
        write_text("work/list", "a", "x");
        sprintf(path, "work/old-%d", i);
        FILE *out = fopen(path, "w");
        fputs("buffered", out);
        int has_failed = fails(i);
        fclose(out);
        if (has_failed) break;
    }
    int next = dup(log);
    printf("%d descriptors lost\n", next - lowest);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        dprintf(log, "%d ", i);
        if (fails(i)) break;
    }
    close(next);
    close(log);
}

/* Items that write files of their own overlap, though any of them may exit. */
__attribute__((spar_stage)) static void write_and_meet(int number) {
    char path[32];
    sprintf(path, number % 2 ? "work/old-%d" : "work/new-%d", number);
    int file = creat(path, 0600);
    if (file < 0 || write(file, "met", 3) != 3 || close(file) != 0) exit(2);
    observe_meet(0, 3);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* If it waited with the lock, an earlier item could never finish. */
__attribute__((spar_stage)) static int write_under_lock(int file, int number) {
    usleep(number % 4 ? 0 : 2000);
    pthread_mutex_lock(&mutex);
    int failure = write(file, "x", 1) != 1;
    pthread_mutex_unlock(&mutex);
    return failure;
}

static void overlap(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) write_and_meet(i);
    int file = creat("work/locked", 0600);
#pragma spar stream shared(file)
    for (int i = 0; i < ITEMS; i++)
        if (write_under_lock(file, i)) break;
    close(file);
}

__attribute__((spar_stage)) static int is_there(const char *path) {
    usleep(200);
    return access(path, F_OK) == 0;
}

/* The branches run in the sink, after the stages of earlier items and before those of later ones. */
static void skip_stage(void) {
    int found = 0;
#pragma spar stream
    for (int i = 0; i < 5 * ITEMS; i++) {
        char path[32];
        sprintf(path, "work/folder-%d", i / 5);
        if (i % 5 == 0) {
            printf("%d made\n", mkdir(path, 0700));
            continue;
        }
        if (i % 5 == 3)
            rmdir(path);
        else
            found += is_there(path);
    }
    printf("%d found\n", found);
}

static void act_in_inner_stream(int first) {
#pragma spar stream
    for (int i = first; i < first + 2; i++) {
        act_and_fail(CREATE, i + ITEMS);
        act_and_fail(REMOVE, i);
    }
}

__attribute__((spar_stage)) static int run_inner_stream(int number) {
    act_in_inner_stream(2 * number);
    return number == LAST / 2;
}

static void nest(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS / 2; i++)
        if (run_inner_stream(i)) break;
}

int main(void) {
    for (enum action action = 0; action < ACTIONS; action++) {
        prepare();
        act_in_stage(action);
        print_work();
    }
    void (*const others[])(void) = {print_in_source, overlap, skip_stage, nest};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        prepare();
        others[i]();
        print_work();
    }
    prepare();
    atexit(print_work);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) convert_or_exit(i, LAST);
    return 1;
}
