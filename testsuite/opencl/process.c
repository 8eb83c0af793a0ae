/* A driver leaves no trace in the process: handlers, their stack, signal mask, errno, rand.  A forked child uses the
   pool, and so does a loop under another rounding mode.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
/* { dg-options "-frounding-math" } */
#include <errno.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 100 };

static void on_signal(int number) { (void)number; }

__attribute__((noinline)) static void thirds(void) {
    static float out[N];
#pragma spar gpu
    for (int i = 0; i < N; i++) out[i] = i / 3.0f;
    printf("%d %a %a\n", errno, out[1], out[N - 2]);
    fflush(stdout);
}

int main(void) {
    static char small_stack[1 << 15];
    stack_t stack = {.ss_sp = small_stack, .ss_size = sizeof small_stack};
    sigaltstack(&stack, NULL);
    signal(SIGINT, on_signal);
    signal(SIGFPE, on_signal);
    srand(7);
    errno = EDOM;
    thirds();
    printf("%d\n", rand());

    sigaltstack(NULL, &stack);
    printf("%d\n", stack.ss_sp == small_stack);
    sigset_t mask;
    sigprocmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%d %d %d\n", action.sa_handler == on_signal, action.sa_handler == SIG_DFL, sigismember(&mask, number));
    }
    fflush(stdout);

    if (fork() == 0) {
        thirds();
        exit(3);
    }
    int status;
    wait(&status);
    printf("%d\n", status);
    fesetround(FE_DOWNWARD);
    thirds();
}
