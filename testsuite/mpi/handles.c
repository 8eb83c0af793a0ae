/* Descriptors, addresses in integers and libc's own state keep a stage on rank 0, unless they are the stage's own. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/descriptors.c" } */
/* { dg-output {by_argument stays[^\n]*has not opened.*by_member stays[^\n]*has not opened.*} } */
/* { dg-output {by_global stays[^\n]*has not opened.*opens_for_sink stays[^\n]*passes on a file descriptor.*} } */
/* { dg-output {by_address stays[^\n]*kept in an integer.*draws stays[^\n]*'rand'.*} } */
/* { dg-output {is_same_process stays[^\n]*'getpid'.*gives_up stays[^\n]*longjmp} } */
#include "parts/common.h"
#include <fcntl.h>
#include <setjmp.h>
#include <stdint.h>
#include <unistd.h>

enum { ITEMS = 10 };

int byte_at(int descriptor, long offset);
int open_letters(void);

struct request {
    int descriptor;
    long offset;
};

static int global_descriptor;

SPAR_STAGE static int by_argument(int descriptor, int i) {
    int own = open_letters(), sum = byte_at(own, 0) + byte_at(descriptor, i);
    close(own);
    return sum;
}

SPAR_STAGE static int by_member(const struct request *request) { return byte_at(request->descriptor, request->offset); }

SPAR_STAGE static int by_global(int i) { return byte_at(global_descriptor, i); }

SPAR_STAGE static void opens_for_sink(struct request *request) { request->descriptor = open_letters(); }

SPAR_STAGE static int by_address(uintptr_t tagged) { return *(const int *)(tagged & ~(uintptr_t)1); }

SPAR_STAGE static int draws(void) { return rand() % 1000; }

SPAR_STAGE static int is_same_process(pid_t process) { return getpid() == process; }

extern jmp_buf recovery;
void give_up(void);

SPAR_STAGE static int gives_up(int i) {
    if (i == 6) give_up();
    return i;
}

static void count_until_jump(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", gives_up(i));
}

static void in_this_process(void) {
    pid_t process = getpid();
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", is_same_process(process));
    if (!setjmp(recovery)) count_until_jump();
}

SPAR_STAGE static int by_own(int i) {
    observe_remote();
    struct request own = {.descriptor = open_letters(), .offset = i};
    int letter = byte_at(own.descriptor, own.offset);
    close(own.descriptor);
    return letter;
}

static void open_copy(int *descriptor) { *descriptor = open_letters(); }
static void close_copy(int *descriptor) { close(*descriptor); }

SPAR_STAGE static int by_scratch(int descriptor, int i) {
    observe_remote();
    return byte_at(descriptor, i);
}

int main(void) {
    FILE *file = fopen("letters", "w");
    fputs("abcdefghijklmnop", file);
    fclose(file);
    int descriptor = global_descriptor = open_letters(), copy = descriptor,
        values[ITEMS] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
    long sum = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_argument(descriptor, i));
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_member(&(struct request){descriptor, i}));
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_global(i));
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        struct request request = {.offset = i};
        opens_for_sink(&request);
        printf("%d ", byte_at(request.descriptor, i));
        close(request.descriptor);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_address((uintptr_t)&values[i] | 1));
#pragma spar stream shared(draws)
    for (int i = 0; i < ITEMS; i++) sum += draws();
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_own(i));
#pragma spar stream scratch(copy : open_copy, close_copy)
    for (int i = 0; i < ITEMS; i++) printf("%d ", by_scratch(copy, i));
    in_this_process();
    printf("%ld\n", sum);
}
