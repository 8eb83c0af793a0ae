/* Memory that a file, another mapping, another process or a FILE can reach is never stale, on either side.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 15 15 } */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 4096 };

static void fill(char *bytes, char first) {
#pragma spar gpu
    for (int i = 0; i < N; i++) bytes[i] = (char)(first + i % 8);
}

static long total(const char *bytes) {
    long sum = 0;
#pragma spar gpu reduce(+: sum)
    for (int i = 0; i < N; i++) sum += bytes[i];
    return sum;
}

static FILE *new_file(void) {
    FILE *file = tmpfile();
    if (!file || ftruncate(fileno(file), N) != 0 || setvbuf(file, NULL, _IONBF, 0) != 0) exit(1);
    return file;
}

static char *map(FILE *file, int flags) { return mmap(NULL, N, PROT_READ | PROT_WRITE, flags, fileno(file), 0); }

static void through_the_file(void) {
    FILE *file = new_file();
    char *bytes = map(file, MAP_SHARED), text[9];
    fill(bytes, 'a');
    puts(fgets(text, sizeof text, file));
    printf("%ld\n", total(bytes));
    fputs("written", file);
    printf("%ld\n", total(bytes));
    munmap(bytes, N);
}

static void under_a_private_mapping(void) {
    FILE *file = new_file();
    char *bytes = map(file, MAP_PRIVATE);
    printf("%ld\n", total(bytes));
    fprintf(file, "%d", 12345);
    printf("%ld\n", total(bytes));
}

static void through_an_alias(void) {
    FILE *file = new_file();
    char *one = map(file, MAP_SHARED), *other = map(file, MAP_SHARED);
    fill(one, 'k');
    printf("%c\n", other[5]);
    other[7] = 1;
    printf("%ld\n", total(one));
    static char copy[N];
#pragma spar gpu
    for (int i = 0; i < N; i++) one[i] = (char)i;
#pragma spar gpu
    for (int i = 0; i < N; i++) copy[i] = other[i];
    printf("%d\n", copy[77]);
    /* This one cannot run on the device.  */
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        one[i] = 3;
        copy[i] = other[i];
    }
    printf("%d\n", copy[77]);
}

static void with_another_process(char *bytes) {
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0) exit(1);
    FILE *ask = fdopen(down[1], "w"), *answer = fdopen(up[0], "r");
    setvbuf(ask, NULL, _IONBF, 0);
    if (fork() == 0) {
        char byte;
        if (read(down[0], &byte, 1) != 1) _exit(1);
        byte = bytes[3];
        bytes[100] = 0;
        _exit(write(up[1], &byte, 1) != 1);
    }
    fill(bytes, 'p');
    fputc('?', ask);
    int seen = fgetc(answer);
    printf("%c %ld\n", seen, total(bytes));
    wait(NULL);
}

static void through_a_memory_stream(void) {
    static char bytes[N], text[9];
    FILE *stream = fmemopen(bytes, N, "r+");
    setvbuf(stream, NULL, _IONBF, 0);
    fill(bytes, 'A');
    puts(fgets(text, sizeof text, stream));
    fputs("new", stream);
    printf("%ld\n", total(bytes));
}

int main(void) {
    int segment = shmget(IPC_PRIVATE, N, 0600);
    char *attached = shmat(segment, NULL, 0);
    shmctl(segment, IPC_RMID, NULL);
    with_another_process(attached);
    through_the_file();
    under_a_private_mapping();
    through_an_alias();
    with_another_process(mmap(NULL, N, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    through_a_memory_stream();
}
