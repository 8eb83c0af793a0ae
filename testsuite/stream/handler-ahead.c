/* A signal's handler does not wait for the turn of the item that it interrupts. */
/* { dg-spar-compare threads } */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static void give_up(int number) { _exit(write(STDOUT_FILENO, "too late\n", 9) == 9 && number == SIGALRM ? 3 : 4); }

__attribute__((spar_stage)) static int hangs(int number) { return sleep(1000) == (unsigned)number; }

int main(void) {
    signal(SIGALRM, give_up);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        if (i == 1) pause();
        if (hangs(i)) break;
    }
}
