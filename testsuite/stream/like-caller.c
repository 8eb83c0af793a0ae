/* Code on a worker has the caller's locale, signal mask and stdio locks, and so have its children. */
/* { dg-spar-compare threads } */
#define _GNU_SOURCE
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 12 };

static volatile sig_atomic_t handled;

static void count(int number) { handled += number == SIGUSR1; }

__attribute__((spar_stage)) static int measure(int i) {
    usleep(1000);
    return i + 100 * (int)mbstowcs(NULL, "\xc3\xa9t\xc3\xa9", 0);
}

static void print_measures(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) printf("%d ", measure(i));
}

static void print_mask_of_child(int way) {
    char *command[] = {"grep", "SigBlk", "/proc/self/status", NULL};
    sigset_t added, old;
    sigemptyset(&added);
    sigaddset(&added, SIGCHLD);
    sigprocmask(SIG_BLOCK, &added, &old);
    fflush(stdout);
    pid_t child;
    if (way == 0) posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    if (way == 1 && (child = fork()) == 0) {
        sigprocmask(SIG_SETMASK, &old, NULL);
        execvp(command[0], command);
        _exit(1);
    }
    if (way == 2 && (child = vfork()) == 0) {
        execlp(command[0], command[0], command[1], command[2], NULL);
        _exit(1);
    }
    waitpid(child, NULL, 0);
    sigprocmask(SIG_SETMASK, &old, NULL);
}

static int signal_self(int way) {
    if (way == 0) raise(SIGUSR1);
    if (way == 1) kill(getpid(), SIGUSR1);
    if (way == 2) pthread_kill(pthread_self(), SIGUSR1);
    return handled;
}

static void use_signals(int closed_pipe) {
#pragma spar stream
    for (int i = 0; i < 6; i++) {
        int way = measure(i) % 100 % 3;
        print_mask_of_child(way);
        printf("%d handled\n", signal_self(way));
        if (closed_pipe) printf("%d\n", write(closed_pipe, "", 1) < 0 && errno == EPIPE);
    }
}

static void *print_locked(void *unused) {
    flockfile(stdout);
    print_measures();
    funlockfile(stdout);
    return unused;
}

static void measure_in_loop(void) {
    int widths[4000], sum = 0;
#pragma spar gpu
    for (int i = 0; i < 4000; i++) widths[i] = (int)mbstowcs(NULL, "\xc3\xa9t\xc3\xa9", 0);
    for (int i = 0; i < 4000; i++) sum += widths[i];
    printf("%d\n", sum);
}

/* These children share stdout, so they start in item order. */
__attribute__((spar_stage)) static void echo(int i) {
    char text[] = {(char)('a' + i), '\0'};
    pid_t child;
    usleep(1000 * (4 - i));
    posix_spawnp(&child, "echo", NULL, NULL, (char *[]){"echo", text, NULL}, environ);
    waitpid(child, NULL, 0);
}

static void echo_all(void) {
    fflush(stdout);
#pragma spar stream
    for (int i = 0; i < 4; i++) echo(i);
}

int main(void) {
    echo_all();
    print_measures();
    locale_t locale = newlocale(LC_ALL_MASK, "C.UTF-8", (locale_t)0);
    if (locale) uselocale(locale);
    print_measures();
    measure_in_loop();
    uselocale(LC_GLOBAL_LOCALE);

    print_locked(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, print_locked, NULL);
    pthread_join(thread, NULL);

    signal(SIGUSR1, count);
    use_signals(0);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    int ends[2];
    if (pipe(ends) != 0) return 1;
    close(ends[0]);
    use_signals(ends[1]);
}
