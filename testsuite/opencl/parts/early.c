/* Does something after so many milliseconds, while the device may be starting in the background.  */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static void on_signal(int number) { caught = number; }

static int driver_is_loaded(void) {
    char line[4096];
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) found |= strstr(line, "libpocl") != NULL;
    fclose(maps);
    return found;
}

int main(int argc, char **argv) {
    static int squares[100];
    const char *action = argv[argc - 2];
    usleep(1000 * atoi(argv[argc - 1]));
    if (!strcmp(action, "watch"))
        for (int tries = 0; tries < 3000 && !driver_is_loaded(); tries++) usleep(10000);
    if (!strcmp(action, "watch")) return !driver_is_loaded();
    if (!strcmp(action, "return")) return 0;
    if (!strcmp(action, "exit")) exit(0);
    if (!strcmp(action, "setenv")) setenv("SPAR_DEVICE", "cpu", 1);
    signal(SIGINT, on_signal);
    pid_t child = strcmp(action, "fork") ? -1 : fork();
#pragma spar gpu
    for (int i = 0; i < 100; i++) squares[i] = i * i;
    raise(SIGINT);
    int status = 0;
    if (child > 0) wait(&status);
    return status || caught != SIGINT || squares[9] != 81;
}
