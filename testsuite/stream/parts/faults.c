/* faults KIND ENDING: the items from BAD on fail in the named way, long before the earlier ones are done. */
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAD = 5, ITEMS = 12 };

enum kind { NULL_POINTER, DIVISION, TRAP, RECURSION, ABORT, ASSERTION, IN_LIBC, IN_LOOP, SPIN, SLEEP, KINDS };
static const char *const kinds[KINDS] = {"null",   "division", "trap", "recursion", "abort",
                                         "assert", "libc",     "loop", "spin",      "sleep"};

static int descend(volatile int depth) {
    volatile char frame[512] = {1};
    return depth < 0 ? 0 : descend(depth + 1) + frame[depth % 512];
}

static int sum_rows(const int *row) {
    int copy[256];
#pragma spar gpu
    for (int i = 0; i < 256; i++) copy[i] = row[i];
    return copy[7];
}

static int fail(int kind, int zero) {
    int *volatile nowhere = NULL;
    switch (kind) {
    case NULL_POINTER: return *nowhere; /* the place */
    case DIVISION: return kind + 99 / zero;
    case TRAP: __builtin_trap();
    case RECURSION: return descend(zero);
    case ABORT: abort();
    case ASSERTION: assert(zero != 0); return 0;
    case IN_LIBC: return atoi((char *)nowhere);
    case IN_LOOP: return sum_rows(nowhere);
    case SPIN:
        for (volatile int n = zero; n != 1;) n = n % 2 ? 3 * n + 1 : n / 2;
        return 0;
    default:
        for (;;) usleep(1000);
    }
}

__attribute__((spar_stage)) static int check(int i, int kind, int zero) {
    if (i >= BAD) return fail(kind, zero);
    usleep(4000);
    return i;
}

static void print(int value) {
    printf("%d\n", value);
    fflush(stdout);
}

static void run(int kind, int last, int zero) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        int value = check(i, kind, zero);
        print(value);
        if (value == last) break;
    }
}

__attribute__((spar_stage)) static int run_inner(int i, int kind, int zero) {
    int sum = 0;
#pragma spar stream
    for (int j = 0; j < 3; j++) sum += check(i + j, kind, zero);
    return sum;
}

static void run_nested(int kind, int zero) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        print(run_inner(i, kind, zero));
        if (i == BAD - 3) break;
    }
}

static void fail_in_source(int kind, int zero) {
    int i;
#pragma spar stream
    for (i = 0; i < BAD || fail(kind, zero) != 77; i++)
        if (check(i, kind, zero) == BAD - 1) break;
    print(i);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

__attribute__((spar_stage("local"))) static int check_locked(int i, int kind, int zero) {
    usleep(i < BAD ? 4000 : 0);
    pthread_mutex_lock(&mutex);
    int value = i < BAD ? i : fail(kind, zero);
    pthread_mutex_unlock(&mutex);
    return value;
}

static void fail_under_lock(int kind, int zero) {
#pragma spar stream shared(mutex)
    for (int i = 0; i < ITEMS; i++)
        if (check_locked(i, kind, zero) == BAD - 1) break;
    print(pthread_mutex_trylock(&mutex));
}

static sigjmp_buf recovery;

static void recover(int number) { siglongjmp(recovery, number); }

static void report(int number) { _exit(number); }

int main(int argc, char **argv) {
    int kind = 0, zero = argc - 3;
    while (strcmp(kinds[kind], argv[1])) kind++;
    const char *ending = argv[2];
    if (!strcmp(ending, "leave")) run(kind, BAD - 1, zero);
    if (!strcmp(ending, "die")) run(kind, -1, zero);
    if (!strcmp(ending, "elsewhere")) {
        run_nested(kind, zero);
        fail_in_source(kind, zero);
        fail_under_lock(kind, zero);
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        fail_in_source(kind, zero);
    }
    if (!strcmp(ending, "handle")) {
        run(kind, 0, zero);
        print(signal(SIGSEGV, recover) == SIG_DFL);
        sigaction(SIGABRT, &(struct sigaction){.sa_handler = recover}, NULL);
        run(kind, BAD - 1, zero);
        if (!sigsetjmp(recovery, 1)) run(kind, -1, zero);
        print(signal(SIGSEGV, report) == recover);
        signal(SIGABRT, report);
        run(kind, -1, zero);
    }
}
