#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "simple.h"

static atomic_bool is_done;

static void *run_streams(void *unused) {
    while (!is_done) run_simple((struct simple){.items = 100});
    return unused;
}

static void meet_then_exit(struct item *item) {
    observe_meet(0, 3);
    if (item->number >= 5) exit((int)item->number);
}

int main(void) {
    run_simple((struct simple){.items = 100});
    pthread_t rival;
    CHECK(pthread_create(&rival, NULL, run_streams, NULL) == 0);
    for (int i = 0; i < 30; i++) {
        pid_t child = fork();
        if (child == 0) run_simple((struct simple){.sizes.workers = 3, .items = 20, .stage = meet_then_exit});
        int status;
        CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 5);
    }
    is_done = true;
    pthread_join(rival, NULL);
}
