/* Distributed loops beside streams, other threads and fork. */
/* { dg-spar-compare mpi } */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 3000 };

static struct { long ours, theirs; } pairs[N];

static void *count_theirs(void *unused) {
    for (int round = 0; round < 20000; round++)
        for (int i = 0; i < N; i += 7) ((volatile long *)&pairs[i].theirs)[0]++;
    return unused;
}

__attribute__((spar_stage)) static long triangle(int n) {
    long sum = 0;
#pragma spar gpu distribute reduce(+: sum)
    for (int i = 0; i < n; i++) sum += i;
    return sum;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, count_theirs, NULL);
    for (int round = 0; round < 100; round++) {
#pragma spar gpu distribute
        for (int i = 0; i < N; i++) pairs[i].ours += i;
    }
    pthread_join(other, NULL);
    for (int i = 0; i < N; i += 700) printf("%ld %ld\n", pairs[i].ours, pairs[i].theirs);

    int *own = malloc(N * sizeof *own);
    for (int round = 0; round < 2; round++) {
#pragma spar gpu distribute
        for (int i = 0; i < N; i++) own[i] = i + round;
        if (round == 1) break;
#pragma spar stream
        for (int n = 10; n < 15; n++) printf("%ld\n", triangle(n));
        printf("%d\n", own[N - 1]);
    }
    fflush(stdout);
    if (fork() == 0) _exit(own[N - 1] % 100 + 7);
    int status;
    wait(&status);
    printf("%d %d\n", WEXITSTATUS(status), own[N - 2]);
}
