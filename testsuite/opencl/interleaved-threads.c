/* Threads run kernels on interleaved bytes of one array, while another changes its own bytes on the host.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 150 150 } */
#include <pthread.h>
#include <stdio.h>

enum { N = 5003, LANES = 4, ROUNDS = 50 };

static unsigned char cells[N * LANES];

static void *on_device(void *first) {
    unsigned char *lane = first;
    for (int round = 0; round < ROUNDS; round++) {
#pragma spar gpu
        for (int i = 0; i < N; i++) lane[i * LANES] += i % 3;
    }
    return NULL;
}

int main(void) {
    pthread_t threads[LANES];
    for (int lane = 1; lane < LANES; lane++) pthread_create(&threads[lane], NULL, on_device, cells + lane);
    for (int round = 0; round < 100 * ROUNDS + 1; round++)
        for (int i = 0; i < N; i++) ((volatile unsigned char *)cells)[i * LANES]++;
    for (int lane = 1; lane < LANES; lane++) pthread_join(threads[lane], NULL);
    for (int i = 0; i < N * LANES; i++) printf("%d\n", cells[i]);
}
