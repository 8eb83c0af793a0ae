/* longjmp, pthread_exit and cancellation leave the loop in item order, and a child of fork goes on with it. */
/* { dg-spar-compare threads } */
/* { dg-require unsanitized } */
#include "observe.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BAD = 6, ITEMS = 30 };

static jmp_buf failure;
static int items_read;

static int read_item(int i, int last) {
    if (i == last) longjmp(failure, 100);
    items_read++;
    return i;
}

/* The later items jump first. */
__attribute__((spar_stage)) static int parse(int i) {
    jmp_buf own;
    if (!setjmp(own)) longjmp(own, 1);
    usleep(i <= BAD ? 2000 : 0);
    return i;
}

__attribute__((spar_stage)) static int validate(int i, int bad) {
    if (i >= bad) longjmp(failure, i);
    return i;
}

static void jump(int last_read, int bad, int last_printed) {
    items_read = 0;
    int value = setjmp(failure);
    if (value) {
        printf("jumped with %d after %d\n", value, items_read);
        return;
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        int item = validate(parse(read_item(i, last_read)), bad);
        printf("%d ", item);
        if (item == last_printed) longjmp(failure, 200);
    }
}

static void say(void *text) { puts(text); }

__attribute__((spar_stage)) static int quit(int i) {
    usleep(i <= BAD ? 2000 : 0);
    if (i >= BAD) pthread_exit((void *)(long)i);
    return i;
}

static void *end_thread(void *unused) {
    pthread_cleanup_push(say, "cleaned up");
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", quit(i));
    pthread_cleanup_pop(0);
    return unused;
}

static _Atomic int begun;

__attribute__((spar_stage)) static int doze(int i, int microseconds) {
    begun = 1;
    usleep(microseconds);
    return i;
}

static void *sleep_long(void *unused) {
    pthread_cleanup_push(say, "cancelled");
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", doze(i, 900000000));
    pthread_cleanup_pop(0);
    return unused;
}

static void *resist(void *unused) {
    long sum = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) sum += doze(i, 1000);
    return (void *)sum;
}

static void run_thread(void *(*function)(void *), int cancels) {
    pthread_t thread;
    void *result;
    begun = 0;
    pthread_create(&thread, NULL, function, NULL);
    while (cancels && !begun) usleep(100);
    if (cancels) pthread_cancel(thread);
    pthread_join(thread, &result);
    printf("result %ld\n", (long)result);
}

__attribute__((spar_stage)) static int hang(int i) {
    pause();
    return i;
}

static sigjmp_buf timeout;

static void time_out(int number) { siglongjmp(timeout, number); }

static void run_out_of_time(void) {
    signal(SIGALRM, time_out);
    if (sigsetjmp(timeout, 1)) {
        puts("timed out");
        return;
    }
    ualarm(30000, 0);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", hang(i));
}

static int is_parent(void) {
    pid_t child = fork();
    if (child) waitpid(child, NULL, 0);
    return child != 0;
}

static void fork_in_source(void) {
    long sum = 0;
    int children = 0;
    fflush(stdout);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        if (i == 10 || i == 20) children += !is_parent();
        sum += doze(i, 200);
    }
    printf("%ld in generation %d\n", sum, children);
    if (children) exit(0);
}

/* The children that only exit do not make the source wait.  Without `eager` it would, since the stage may exit. */
__attribute__((spar_stage)) static int reap(pid_t child) {
    int status;
    observe_meet(0, 2);
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}

/* observe_meet may exit, so without the clause each fork would wait for its turn. */
static void fork_for_each_item(void) {
#pragma spar stream eager
    for (int i = 0; i < 6; i++) {
        pid_t child = fork();
        if (child == 0) _exit(i);
        printf("%d ", reap(child));
    }
}

int main(void) {
    jump(BAD, ITEMS, ITEMS);
    jump(BAD + 2, BAD, ITEMS);
    jump(BAD + 2, BAD, BAD - 2);
    run_thread(end_thread, 0);
    run_thread(sleep_long, 1);
    run_thread(resist, 1);
    run_out_of_time();
    fork_in_source();
    fork_for_each_item();
    pthread_exit(NULL); /* the idle workers must end too */
}
