/* A signal handler ends an endless stream with _exit. */
#include "common.h"
#include <signal.h>
#include <unistd.h>

static void leave(int number) { _exit(number == SIGALRM ? 0 : 1); }

SPAR_STAGE static char *copy_of(long number) { return numbered("item", number % 1000); }

int main(int argc, char **argv) {
    puts("started");
    fflush(stdout);
    signal(SIGALRM, leave);
    ualarm(atoi(argv[argc - 1]), 0);
#pragma spar stream
    for (long i = 0;; i++) free(copy_of(i));
}
