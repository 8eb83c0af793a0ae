/* Each item makes a file, and the sink ends the process in the way that the argument names. */
#include "common.h"
#include <unistd.h>

enum { LAST = 5 };

SPAR_STAGE static int make_file(int i) {
    observe_remote();
    char name[32];
    snprintf(name, sizeof name, "made-%d", i);
    fclose(fopen(name, "w"));
    if (i == LAST) observe_sleep(100000);
    return i;
}

int main(int argc, char **argv) {
    const char *way = argv[argc - 1];
#pragma spar stream
    for (int i = 0; i < 30; i++) {
        if (make_file(i) != LAST) continue;
        if (!strcmp(way, "exit")) exit(3);
        if (!strcmp(way, "_exit")) _exit(3);
        abort();
    }
}
