#include <spar.h>
#include <stdio.h>
#include <unistd.h>

/* An exit that did not wait its turn would lose the slow item. */
SPAR_STAGE static int check(int number, void (*give_up)(int)) {
    if (number == 3) usleep(50000);
    if (number == 4) give_up(3);
    return number;
}

void count(int limit, void (*give_up)(int)) {
    SPAR_STREAM
    for (int i = 0; i < limit; i++) printf("%d", check(i, give_up));
}
