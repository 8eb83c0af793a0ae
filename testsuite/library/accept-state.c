/* Uses of libc that look like shared state, and are right with many items at once. */
/* { dg-spar-compare threads } */
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int squares[16];

static void fill_squares(void) {
    for (int i = 0; i < 16; i++) squares[i] = i * i;
}

__attribute__((spar_stage)) static int computes(int i) {
    pthread_once(&once, fill_squares);
    return squares[i] + lgamma(i + 1) + strlen(setlocale(LC_ALL, NULL));
}

__attribute__((spar_stage)) static int uses_files(int i, const char *folder) {
    char name[64];
    mkdir(folder, 0700);
    snprintf(name, sizeof name, "%s/%d", folder, i);
    fclose(fopen(name, "w"));
    fclose(fopen("/dev/null", "w"));
    int whole = open("whole", O_WRONLY | O_CREAT, 0600);
    int written = pwrite(whole, "x", 1, i);
    close(whole);
    return written + remove(name);
}

__attribute__((spar_stage)) static int runs_child(int i) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), 1);
        _exit(chdir("/") + i);
    }
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}

__attribute__((spar_stage)) static char next_letter(char letter) { return letter + 1; }

static void serve(int connection) {
#pragma spar stream
    for (int i = 0; i < 3; i++) {
        char question;
        if (read(connection, &question, 1) != 1) break;
        char answer = next_letter(question);
        if (write(connection, &answer, 1) != 1) exit(1);
    }
}

int main(void) {
#pragma spar stream
    for (int i = 0; i < 16; i++) printf("%d\n", computes(i) + uses_files(i, "folder") + runs_child(i));

    int ends[2];
    char answers[4] = "";
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[0], "abc", 3) != 3) return 1;
    serve(ends[1]);
    return read(ends[0], answers, 3) != 3 || puts(answers) < 0;
}
