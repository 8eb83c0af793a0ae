/* Times a long run of kernels that do almost nothing, once the device has started. */
#include <stdio.h>
#include <time.h>

#include "count.h"
#include "launch.h"

int main(int argc, char **argv) {
    static int x[LENGTH];
    if (argc != 2) errx(EXIT_FAILURE, "usage: %s LAUNCHES", argv[0]);
    count_up(x, 1000);
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    count_up(x, parse_count(argv[1]));
    timespec_get(&end, TIME_UTC);
    fprintf(stderr, "own-timer: %lld\n", (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec);
    printf("%d %d\n", x[0], x[LENGTH - 1]);
}
