/* Every atomic operation at every size, C11's too, with other threads on the same objects.  */
/* { dg-spar-compare gpu threads } */
/* { dg-options "-Wno-tsan" } */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { N = 1000, THREADS = 3, ROUNDS = 20 };

#define TRY(type)                                                                                                      \
    do {                                                                                                               \
        static type x[12] = {[2] = (type)-1, [5] = 77}, own[N];                                                        \
        _Pragma("spar gpu") for (int i = 0; i < N; i++) {                                                              \
            __atomic_fetch_add(&x[0], i, __ATOMIC_RELAXED);                                                            \
            __atomic_sub_fetch(&x[1], i, __ATOMIC_SEQ_CST);                                                            \
            __sync_fetch_and_and(&x[2], ~(1 << i % 5));                                                                \
            __sync_or_and_fetch(&x[3], 1 << i % 6);                                                                    \
            __atomic_fetch_xor(&x[4], i *i, __ATOMIC_ACQ_REL);                                                         \
            __atomic_store_n(&x[6], __atomic_load_n(&x[5], __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);                       \
            type seen = __atomic_load_n(&x[7], __ATOMIC_RELAXED), local = i;                                           \
            while (seen < i % 99 && !__atomic_compare_exchange_n(&x[7], &seen, i % 99, 1, 0, 0)) {}                    \
            if (__sync_bool_compare_and_swap(&x[8], 0, 5)) __atomic_add_fetch(&x[9], 1, 0);                            \
            if (__atomic_exchange_n(&x[10], 3, 0) == 0) __atomic_add_fetch(&x[9], 1, 0);                               \
            __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                                   \
            type nand = __atomic_nand_fetch(&own[i], 6, 0) + __atomic_add_fetch(&local, 2, 0);                         \
            __atomic_fetch_add(&x[11], nand + __sync_val_compare_and_swap(&own[i], (type)-1, 9), 0);                   \
        }                                                                                                              \
        for (int i = 0; i < 12; i++) printf("%lld ", (long long)x[i]);                                                 \
        printf("%d\n", (int)own[N - 1]);                                                                               \
    } while (0)

static _Atomic long shared_count;
static atomic_int shared_bins[4];

static void *count(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
#pragma spar gpu
        for (int i = 0; i < N; i++) {
            shared_count++;
            atomic_fetch_add(&shared_bins[i % 4], 2);
        }
    }
    return unused;
}

int main(void) {
    TRY(signed char);
    TRY(unsigned short);
    TRY(int);
    TRY(unsigned long);

    static int slots[N], next;
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    int winners = 0;
    long sum = 0;
#pragma spar gpu reduce(+ : winners)
    for (int i = 0; i < N; i++) {
        if (i % 3 == 0) slots[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)] = i;
        winners += !atomic_flag_test_and_set(&taken);
    }
    for (int i = 0; i < N; i++) sum += slots[i];
    printf("%d %d %ld\n", next, winners, sum);

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 3000000; i++) shared_count += 3;
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    printf("%ld %d\n", shared_count, shared_bins[3]);
}
