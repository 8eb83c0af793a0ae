/* Nearly all of the time goes into merging.  With -DOVERLAPS the merge function is a stage. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <unistd.h>

#ifdef OVERLAPS
__attribute__((spar_stage))
#endif
static void
merge(long *into, long *from) {
    usleep(200000);
    *into += *from;
}

__attribute__((spar_stage)) static void add(long *sum, int item) {
    usleep(500);
    *sum += item;
}

int main(void) {
    long sum = 0;
#pragma spar stream reduce(merge : sum)
    for (int i = 0; i < 100; i++) add(&sum, i);
    printf("%ld\n", sum);
}
