#include "ranks/crashes.h"

#include <signal.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "ranks/cluster.h"
#include "ranks/output.h"
#include "ranks/remote-run.h"
#include "stream/faults.h"

static struct crash {
    int number;
    const char *name;
    struct sigaction before;
} crashes[] = {{.number = SIGSEGV, .name = "SIGSEGV\n"},
               {.number = SIGBUS, .name = "SIGBUS\n"},
               {.number = SIGFPE, .name = "SIGFPE\n"},
               {.number = SIGILL, .name = "SIGILL\n"},
               {.number = SIGABRT, .name = "SIGABRT\n"}};

enum { CRASH_COUNT = sizeof crashes / sizeof *crashes };

static char place[64];

static struct iovec piece(const char *text) {
    return (struct iovec){(void *)text, strlen(text)};
}

static void report(int number, siginfo_t *information, void *unused) {
    (void)unused;
    const struct crash *crash = crashes;
    while (crash->number != number)
        crash++;
    release_output();
    if (running_stage()) {
        struct iovec line[] = {piece("spar: "), piece(running_stage()), piece(place), piece(crash->name)};
        (void)!writev(STDERR_FILENO, line, sizeof line / sizeof *line);
    }
    sigaction(number, &crash->before, NULL);
    if (information->si_code <= 0)
        raise(number); /* a fault comes again by itself */
}

static bool is_in_stage(void) {
    return running_stage();
}

static char *describe_crash(int number) {
    const char *name = "a signal\n";
    for (size_t i = 0; i < CRASH_COUNT; i++)
        if (crashes[i].number == number)
            name = crashes[i].name;
    char *text;
    return asprintf(&text, "%s%s%.*s", running_stage(), place, (int)strlen(name) - 1, name) < 0 ? NULL : text;
}

/* A stage's own fault goes to the root, which knows whether its item is needed.  `report` gets the others. */
void watch_for_crashes(void) {
    static const struct remote_faults for_root = {.is_in_item = is_in_stage, .describe = describe_crash};
    remote_faults = &for_root;
    prepare_to_hold_faults();
    snprintf(place, sizeof place, " crashed on rank %d with ", cluster.self.label);
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < CRASH_COUNT; i++)
        sigaction(crashes[i].number, &action, &crashes[i].before);
}

void stop_watching_for_crashes(void) {
    for (size_t i = 0; i < CRASH_COUNT; i++) {
        struct sigaction current;
        if (sigaction(crashes[i].number, NULL, &current) == 0 && current.sa_sigaction == report)
            sigaction(crashes[i].number, &crashes[i].before, NULL);
    }
}
