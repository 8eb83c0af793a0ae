/* Ends the process in the way that the argument names. */
#include "common.h"
#include <err.h>
#include <errno.h>
#include <unistd.h>

enum way { EXIT, ERRX, ERR, AT_ONCE, SINK, RETURN };

static int written;

static void report(void) { printf("wrote %d\n", written); }

/* Every item from the 21st on would end the process, and that one is slow. */
SPAR_STAGE static int work(enum way way, long *total, int item) {
    observe_remote();
    *total += item;
    if (item < 21) return item * item;
    if (item == 21) observe_sleep(100000);
    errno = ENOENT;
    if (way == EXIT) exit(item);
    if (way == AT_ONCE) _exit(0);
    if (way == ERRX) errx(item + 1, "gave up on item %d", item);
    if (way == ERR) err(0, "gave up on item %d", item);
    return item;
}

int main(int argc, char **argv) {
    static const char *const WAYS[] = {"exit", "errx", "err", "_exit", "sink", "return"};
    enum way way = EXIT;
    while (way < RETURN && strcmp(argv[argc - 1], WAYS[way])) way++;
    atexit(report);
    if (way == AT_ONCE) setlinebuf(stdout);
    long total = 0;
#pragma spar stream reduce(+ : total)
    for (int i = 0; i < 100; i++) {
        printf("%d\n", work(way, &total, i));
        if (++written == 30 && way == SINK) exit(5);
    }
    printf("%ld\n", total);
    return 6;
}
